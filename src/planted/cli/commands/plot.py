"""``planted plot``."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from planted.cli import options, output
from planted.cli.numbers import probability
from planted.cli.selections import selection
from planted.runtime.files import is_stdout


@click.command()
@click.argument("store")
@click.option("-o", "--output", "path", type=options.OutputPath(), help="A .png, .pdf or .svg.  [default: STORE.png]")
@click.option("--kind", default="auto", metavar="KIND", help="success, heatmap, advantage or exponent.  [default: all]")
@click.option("-x", metavar="KEY", help="The parameter on the x axis.  [default: q or k]")
@click.option("-y", metavar="COLUMN", help="The result on the y axis, such as overlap or seconds.  [default: success]")
@click.option("--scale", type=probability, default="0", metavar="A", help="Divide the x axis by n^A.")
@click.option(
    "--where", type=selection, multiple=True, metavar="KEY=VALUE,...", help="Only trials with these values: n=500,q=20."
)
@options.as_json
def command(store: str, path: str | None, where: tuple[dict[str, str], ...], as_json: bool, **settings: Any) -> None:
    """Draw the results of a sweep.

    STORE is the file that `planted sweep --store` wrote. It draws curves and heat maps. Where success turns to failure
    at several n, it also fits a power of n to that threshold.
    """
    from planted.experiments import plot, read_store
    from planted.experiments.cells import describe

    results = read_store(store)
    path = path or str(Path(store).with_suffix(".png"))
    options.check_files(inputs=[store], outputs=[path], as_json=as_json)
    wanted = {key: [picks[key] for picks in where if key in picks] for picks in where for key in picks}
    drawn = plot(results.where(**wanted), path, **settings)
    fits = [
        {"cells": label, **asdict(fit), "crossings": [crossing._asdict() for crossing in fit.crossings]}
        for label, fit in drawn.fits
    ]
    lines = [f"{path}: {', '.join(drawn.panels)}"] + [
        f"{describe(label)}: {fit.key} ≈ {fit.constant:.3g} n^{fit.exponent:.3f}, estimated at {len(fit.crossings)} "
        f"sizes (95% interval for the exponent: {fit.interval[0]:.3f} to {fit.interval[1]:.3f})"
        for label, fit in drawn.fits
    ]
    output.emit(
        {"picture": path, "panels": drawn.panels, "fits": fits}, lines, as_json=as_json, to_stderr=is_stdout(path)
    )
