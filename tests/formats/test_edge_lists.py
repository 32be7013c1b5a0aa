import random

import pytest

from planted.formats import FormatError, write_graph

pytestmark = pytest.mark.filterwarnings("ignore::planted.formats.InputWarning")

TEMPLATES = [
    "A B\nB C\nC D\n",
    "A\tB\r\nB\tC\r\nC\tD",
    "A,B\rB,C\rC,D\r",
    "\ufeffA;B\n\n  \nB;C\nC;D\n;\n",
    " A , B \nB, C\nC ,D,\n",
    '"A","B"\n"B", "C"\n"C","D"\n',
    "# a, comment; here\n% another\nA B\n# more\nB C # why\nC D\n",
    "A B 0.5\nB C 2\nC D 0\n",
    "A B 0,5\nB C 1,5\nC D 2,5\n",
    "A;B;0,5\nB;C;1,5\nC;D;2\n",
    "A B {'weight': 1, 'color': 'red'}\nB C {'weight': 2, 'color': 'red'}\nC D {}\n",
    "A B\nB A\nB C\nC B\nC D\nD C\nD D\n",
    "source,target\nA,B\nB,C\nsource,target\nC,D\n",
    "From ; TO \nA;B\nB;C\nC;D\n",
    "node1,node2\nA,B\nB,C\nC,D\n",
    "u v\nA B\nB C\nC D\n",
    "Weight,Target,Source\n7,B,A\n8,C,B\n9,D,C\n",
    ",src,dst\n0,A,B\n1,B,C\n2,C,D\n",
    '# id from to\n7 A B\n8 B C\n9 C "D"\n',
    "My graph, as of May\n\nsource\ttarget\nA\tB\nB\tC\nC\tD\n",
    "My graph\nsource target\nA B\nB C\nC D\n",
    "sep=;\nA;B\nB;C\nC;D\n",
    ",a,b\n0,A,B\n1,B,C\n5,C,D\n",
    ",0,1\n0,A,B\n1,B,C\n2,C,D\n",
    '"","V1","V2"\n"1",A,B\n"2",B,C\n"3",C,D\n',
    '"from" "to"\n"1" A B\n"2" B C\n"3" C D\n',
    '"V1" "V2"\n"1" A B\n"2" B C\n"3" C D\n',
    'source,target,remark\nA,B,"two\nlines, 5,6"\nB,C,\nC,D,x\n',
]


@pytest.mark.parametrize("template", TEMPLATES)
@pytest.mark.parametrize("names", [("10", "20", "30", "40"), ("Ann", "Bob", "Cy", "Zoë")])
def test_every_way_of_saving_a_path(edges_of, template, names):
    content = template.replace("As", "as").translate(dict(zip(b"ABCD", names, strict=True)))
    assert edges_of(content) == {f"{names[i]}-{names[i + 1]}" for i in range(3)}


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("30 4\n4 999999999999999999\n", [4, 30, 999999999999999999]),
        ("5 18446744073709551617\n1 5\n", [1, 5, 18446744073709551617]),
        (f"{2**19} 0\n{2**20} 0\n0 {2**21}\n", [0, 2**19, 2**20, 2**21]),
        ("1.0 2.0\n2 3e0\n-1 1\n", [-1, 1, 2, 3]),
        ("007 010\n010 7\n", ["007", "010", "7"]),
        ("b a\na c\n", ["b", "a", "c"]),
        ("c d\nd e\ne p\n", ["c", "d", "e", "p"]),
        ("u v\nv w\n", ["u", "v", "w"]),
        ("node1 node2\nnode3 node2\n", ["node1", "node2", "node3"]),
        ("Zoe\u0308,Al\nZoë,Bo\n", ["Zoë", "Al", "Bo"]),
        ("New York,Los Angeles\nNew  York,Boston\n", ["New York", "Los Angeles", "Boston"]),
        ("Doe, Jo;Roe, Al\nDoe, Jo;Poe, Ed\n", ["Doe, Jo", "Roe, Al", "Poe, Ed"]),
        ('"New York" Boston\nBoston Miami\n', ["New York", "Boston", "Miami"]),
        ('Boston "Washington, DC"\n', ["Boston", "Washington, DC"]),
        ("[bold],=1+1\n[bold],x\n", ["[bold]", "=1+1", "x"]),
        ("1 a\n2 a\n3 b\n", ["1", "a", "2", "3", "b"]),
        ("Edge list\n\n7 8\n8 9\n", [7, 8, 9]),
        ("source target\n1 2 0.5\n2 3 1\n", [1, 2, 3]),
        ("a b\n", ["a", "b"]),
        ("Edges of my graph\n7 8\n8 9\n", [7, 8, 9]),
    ],
)
def test_vertices_keep_their_names(read, content, names):
    assert read(content).names == names


def test_a_long_numeric_file_may_turn_untidy_at_any_point(edges_of):
    tidy = "".join(f"{i % 500}\t{500 + i % 7}\n" for i in range(80_000))
    assert edges_of(tidy + '1 2\n"3"\t4.0\n' + tidy) == edges_of(tidy) | {"1-2", "3-4"}
    with pytest.raises(FormatError, match="line 80002: expected two vertices"):
        edges_of(tidy + '"3"\t4\n5\n' + tidy)


@pytest.mark.parametrize(
    ("content", "option", "settings", "edges"),
    [
        ("3 2\n1 2\n1 3\n", "--header", {"header": True}, {"1-2", "1-3"}),
        ("3 2\n1 2\n1 3\n", "--no-header", {"header": False}, {"1-2", "1-3", "2-3"}),
        ("3 3 2\n1 2\n1 3\n", "--header", {"header": True}, {"1-2", "1-3"}),
        ("3\n1 2\n1 3\n", "--header", {"header": True}, {"1-2", "1-3"}),
        ("5 9\n1 2\n1 3\n4 5\n", "--header", {"header": True}, {"1-2", "1-3", "4-5"}),
        ("cause,effect\n1,2\n2,3\n", "--header", {"header": True}, {"1-2", "2-3"}),
        ("person,friend\nAl,Bo\nBo,Cy\n", "--header", {"header": True}, {"Al-Bo", "Bo-Cy"}),
        ("Di,Ed\nAl,Bo\n", "--no-header", {"header": False}, {"Al-Bo", "Di-Ed"}),
        ("go to\nfrom to\nfrom go\n", "--no-header", {"header": False}, {"go-to", "from-to", "from-go"}),
        ("source target 3\nsource a 1\n", "--no-header", {"header": False}, {"source-target", "a-source"}),
        ("from,to\nfrom,here\n", "--header", {"header": True}, {"from-here"}),
        ("id,cause,effect\n7,a,b\n", "--header", {"columns": ("Cause", "effect")}, {"a-b"}),
        ("a -- b\nb -- c\n", "--columns 1,3", {"columns": (1, 3)}, {"a-b", "b-c"}),
        ("0 0 2\n0 0 3\n2 3 0\n", "--format matrix", {"format": "matrix"}, {"0-2", "1-2"}),
        ("from to\n1 5 6\n2 6 7\n", "--columns", {"columns": (2, 3)}, {"5-6", "6-7"}),
        ("0,0,1\n1,0,2\n2,1,2\n3,2,3\n", "--columns 2,3", {"columns": (2, 3)}, {"0-1", "0-2", "1-2", "2-3"}),
        (",weight,a,b\n0,5,7,8\n1,6,8,9\n", "--columns 3,4", {"columns": (3, 4)}, {"7-8", "8-9"}),
        ("1 2 0\n2 3 5\n3 1 2\n", "--zero-weights drop", {"zero_weights": "drop"}, {"2-3", "1-3"}),
        ("1 2 0\n2 3 5\n3 1 2\n", "--zero-weights keep", {"zero_weights": "keep"}, {"1-2", "2-3", "1-3"}),
        ("u,v,ok\n7,8,TRUE\n8,9,FALSE\n7,9,TRUE\n", "--zero-weights", {"zero_weights": "drop"}, {"7-8", "7-9"}),
        ("1,a,b\n2,b,c\n3,c,d\n", "--columns 2,3", {"columns": (2, 3)}, {"a-b", "b-c", "c-d"}),
        ("0 7 8\n1 8 9\n2 9 7\n", "--columns 2,3", {"columns": (2, 3)}, {"7-8", "8-9", "7-9"}),
        ("1|2\n2|3\n", "--separator", {"separator": "|"}, {"1-2", "2-3"}),
        ("a,b;c\nd,b;c\n", "--separator", {"separator": "comma"}, {"a-b;c", "b;c-d"}),
        ("a,b\n#c,a\n", "--exact-names", {"exact_names": True}, {"a-b", "#c-a"}),
        ("1 2\n2 3\n3 NaN\n", "--exact-names", {"exact_names": True}, {"1-2", "2-3", "3-NaN"}),
        ("Zoë,Al\nAl,Bo\n".encode("cp1252"), "--encoding", {"encoding": "cp1252"}, {"Al-Zoë", "Al-Bo"}),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(edges_of, content, option, settings, edges):
    with pytest.raises(FormatError, match=option):
        edges_of(content)
    assert edges_of(content, **settings) == edges


def test_a_header_of_counts_keeps_isolated_vertices(read):
    assert read("5 2\n1 2\n1 3\n", header=True).names == [1, 2, 3, 4, 5]
    assert read("3 1\n0 1\n", header=True).names == [0, 1, 2]
    with pytest.raises(FormatError, match="100,000,000 vertices"):
        read("5000000000000 1\n0 1\n", header=True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("# nothing\n", "no edges"),
        ("source,target\n", "no edge below"),
        ("1 2\n2 3\n3", "line 3: expected two vertices"),
        ("source,target,weight\nAl,Bo,2\nTotal,,2\n", "line 3: expected two vertices"),
        ("from\tto\tweight\n1\t2\t5\n\t3\t5\n", "line 3: expected two vertices"),
        ("source,target\n1,2\n1,200,5\n", "line 3: the row has 3 cells"),
        ("source,target\n1,2\n2,3\n#N/A,3\n", "line 4: '#N/A' stands among"),
        ("1;2\n2;3\n3;1\n1.200;1\n", "line 4: '1.200' stands among"),
        ("Boston Miami\nNew York Boston\n", "line 2: rows differ in length"),
        ("1 2;\n2 3;\n", "line 1: '2;' is a number with punctuation"),
        ("1: 2 3\n2: 1\n3: 1\n", "adjacency list"),
        ("1 2 3\n2 1 3\n3 1 2\n", "adjacency list"),
        ("1 2 3\n2 1\n3 1\n", "adjacency list"),
        ("1\t2\t5\n2\t\t5\n3\t1\t5\n", "line 2: expected two vertices"),
        (bytes(range(256)) * 4, "not UTF-8 text"),
        ("a likes b\nb likes c\n", "--columns 1,3"),
        (",7,8\n5,6,9\n", "line 1: .*--header and --columns"),
        ("(1, 2)\n(2, 3)\n", "brackets"),
        ('a,b\n"b,c\nc,d\n', "line 2: a quotation mark is never closed"),
        ('a,b\n"b,c\nc",a\n', "line 2: a name runs over several lines"),
    ],
)
def test_bad_lists_are_refused_with_the_cause(read, content, cause):
    with pytest.raises(FormatError, match=cause):
        read(content)


@pytest.mark.parametrize("prefix", ["1000000000", "v"])
def test_too_many_vertices_are_refused_before_the_end_of_the_file(read, prefix, monkeypatch):
    monkeypatch.setattr("planted.formats.vertices.MAX_VERTICES", 50_000)
    lines = (f"{prefix}{2 * i} {prefix}{2 * i + 1}\n" for i in range(40_000))
    with pytest.raises(FormatError, match="more than 50,000 vertices"):
        read("".join(lines) + "unreadable\n")


@pytest.mark.parametrize(
    ("content", "note"),
    [
        ("1 2\n2 2\n", "dropped 1 self-loop"),
        ("1 2\n2 1\n2 3\n", "direction is ignored"),
        ("1 2 0\n2 3 1\n", "weights and other columns are ignored"),
        ("Report\nfrom,to\nAl,Bo\n", "skipped the text above"),
        ("Al,Bo\nBo,AL\n", "'Al' and 'AL' are spelled differently"),
        ("NA,ZA\nZA,BW\n", "not as a missing value"),
    ],
)
def test_what_is_dropped_or_assumed_is_reported(read, content, note):
    (only,) = read(content).notes
    assert note in only


def test_a_formula_stays_text_in_a_spreadsheet(read, tmp_path):
    graph = read("=1+1 @x\n@x -5\n")
    write_graph(graph, tmp_path / "out.csv")
    assert (text := (tmp_path / "out.csv").read_text()) == "source,target\n'=1+1,'@x\n'@x,-5\n"
    assert read(text).names == ["=1+1", "@x", "-5"]


@pytest.mark.parametrize("form", ["{} {}", "{}\t{}\t{}", "{} , {}", "{1};{0};{2}"])
def test_blocks_of_names_are_read_as_single_rows_are(form, read, monkeypatch):
    monkeypatch.setattr("planted.formats.source.BLOCK", 200)
    draw, header = random.Random(0), form.format("source", "target", "weight")
    rows = [(*(f"é{v}" for v in draw.sample(range(1 + at), 2)), draw.randrange(5)) for at in range(1, 3000)]
    lines = [header, *(form.format(*row) for row in rows)]
    for at, line in enumerate(["", header, "# a remark", lines[1].replace("é0", '"é0"')]):
        lines.insert(2000 + 100 * at, line)
    graph = read("\n".join(lines), zero_weights="drop")
    edges = {frozenset(row[:2]) for row in rows if row[2] or "weight" not in header}
    assert {frozenset(graph.names[v] for v in pair) for pair in graph.edges().tolist()} == edges
    assert list(graph.names) == list(dict.fromkeys(name for row in rows for name in row[:2]))
    lines.insert(2800, form.format("é1", "", 1))
    with pytest.raises(FormatError, match="line 2801: expected two vertices"):
        read("\n".join(lines), zero_weights="drop")
