"""`versecue links`"""

import json
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def links(
    renew: Annotated[
        bool, typer.Option("--renew", help="Make new tokens; the old links stop working.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Print the addresses of the pages, and the tokens for other devices."""
    from versecue.daemon.places import Places
    from versecue.daemon.settings import load_settings
    from versecue.daemon.web.links import local_links, network_links
    from versecue.daemon.web.tokens import load_tokens, renew_tokens

    places = Places.find()
    settings = load_settings(places.settings_file).http
    tokens = renew_tokens(places) if renew else load_tokens(places)
    local, network = local_links(settings), network_links(settings, tokens)
    secrets = {"operator": tokens.operator.get_secret_value(), "viewer": tokens.viewer.get_secret_value()}
    if as_json:
        print(json.dumps({"local": local, "network": network, "tokens": secrets}))
        return
    _section("On this computer", local)
    _section("On other devices (whoever has the operator's link can run the screens)", network)
    _section("Tokens (the viewer's can only look)", secrets)
    print(f"Your own themes go in {places.themes}")
    if not network:
        print(f'To let other devices in, set host = "0.0.0.0" under [http] in {places.settings_file}')


def _section(title: str, rows: dict[str, str]) -> None:
    if rows:
        print(title, *(f"  {name:<10} {value}" for name, value in rows.items()), "", sep="\n")
