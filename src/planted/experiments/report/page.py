"""The report as one HTML page that needs no other file and runs no script."""

import base64
from collections.abc import Sequence
from html import escape
from typing import Any

from planted import __version__
from planted.experiments.report.lab import Section, listed

_TITLE = "Is planted coloring easier than planted clique?"
_STYLE = """
body { margin: 0 auto; padding: 1.5rem 1rem 4rem; max-width: 62rem; color: #1c2430; background: #fff;
       font: 16px/1.55 system-ui, sans-serif; }
h1 { margin-bottom: .2rem; line-height: 1.2; }
h2 { margin-top: 2.5rem; padding-top: 1rem; border-top: 1px solid #d5dae1; }
header p { color: #55606e; }
nav { display: flex; flex-wrap: wrap; gap: .2rem 1.1rem; }
a { color: #1a5fa8; }
img { max-width: 100%; }
.claim, .finite { padding: .6rem .9rem; border-left: 4px solid #1a5fa8; background: #f1f6fc; }
.finite { border-color: #c97a12; background: #fdf6ea; }
.table { overflow-x: auto; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .8rem; border-bottom: 1px solid #d5dae1; text-align: right; }
"""


def _text(value: Any) -> str:
    return escape(
        f"{value:,}" if isinstance(value, int) else f"{value:.4g}" if isinstance(value, float) else str(value)
    )


def _table(rows: list[dict[str, Any]]) -> str:
    head = "".join(f"<th>{escape(key)}</th>" for key in rows[0])
    body = "".join(f"<tr>{''.join(f'<td>{_text(value)}</td>' for value in row.values())}</tr>" for row in rows)
    return f'<div class="table"><table><tr>{head}</tr>{body}</table></div>'


def _section(section: Section) -> str:
    picture = base64.b64encode(section.picture).decode()
    return f"""<section id="{escape(section.name)}">
<h2>{escape(section.title)}</h2>
<p class="claim"><b>Claim.</b> {escape(section.claim)}</p>
<p><b>Experiment.</b> {escape(section.experiment)}</p>
<img alt="Figure: {escape(section.title)}" src="data:image/png;base64,{picture}">
<p><b>Result.</b> {escape(section.finding)}</p>
{_table(section.table)}
<p class="finite"><b>At finite n.</b> {escape(section.finite_size)}</p>
</section>
"""


def render(sections: Sequence[Section], run: str, missing: Sequence[str] = ()) -> str:
    """The page. `run` says how it was computed, and `missing` names the sections that were not finished."""
    warning = f'<p class="finite"><b>Unfinished.</b> Missing: {escape(listed(missing))}.</p>' if missing else ""
    links = "".join(f'<a href="#{escape(part.name)}">{escape(part.title.partition(":")[0])}</a>' for part in sections)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_TITLE}</title>
<style>{_STYLE}</style>
</head>
<body>
<header>
<h1>{_TITLE}</h1>
<p>The results of Kothari, Vempala, Wein and Xu (COLT 2023, arXiv:2303.00252) at finite n, computed by planted
{__version__} ({escape(run)}). Bands and intervals are at 95%. An experiment shows what these algorithms did, and
proves nothing about others; values called exact or proved involve no sampling.</p>
<nav>{links}</nav>
{warning}
</header>
{"".join(map(_section, sections))}</body>
</html>
"""
