"""`versecue midi`: see the controllers, and teach VerseCue a new one."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from versecue.integrations.midi import Config

app = typer.Typer()
midi = typer.Typer(name="midi", help="See MIDI controllers, and map a new one.", no_args_is_help=True)
app.add_typer(midi)


@midi.command("list")
def list_ports() -> None:
    """Check the mapping files, and show which one each MIDI port gets."""
    import asyncio

    from versecue.integrations.midi.booth import no_midi
    from versecue.integrations.midi.driver import Driver, Status
    from versecue.integrations.midi.shelf import Shelf

    async def look() -> Status:
        async with Driver.start() as driver:
            return await driver.first_status()

    config = _config()
    shelf = Shelf(config.folder, config.ports)
    print("Mappings:")
    for name, mapping in shelf.mappings.items():
        origin = shelf.paths[name] if shelf.paths[name].parent == config.folder else "built in"
        print(f"  {name}: {len(mapping.controls)} controls, for {' or '.join(mapping.ports)} ({origin})")
    status = asyncio.run(look())
    if status.absent:
        print(*no_midi(), f"The driver says: {status.absent}")
    else:
        print("Ports:" if status.inputs else "Ports: none")
    for port in status.inputs:
        print(f"  {port}: {shelf.name_for(port) or 'no mapping'}")
    if shelf.problems:
        raise SystemExit("\n".join(map(str, shelf.problems)))


@midi.command()
def learn(
    commands: Annotated[
        list[str] | None,
        typer.Argument(help="Each is COMMAND or COMMAND=VALUE. With none, the usual ones are asked for."),
    ] = None,
    port: Annotated[str, typer.Option(help="Part of the port's name. Unset, the first one touched.")] = "",
    lights: Annotated[bool, typer.Option("--lights", help="Light each button by its own message.")] = False,
) -> None:
    """Touch a control for each command, and get a mapping file for the device."""
    import asyncio
    from contextlib import suppress

    from versecue.integrations.midi.learning import USUAL_LESSONS, read_lesson
    from versecue.integrations.midi.shelf import Shelf
    from versecue.integrations.midi.teacher import Teacher

    lessons = [read_lesson(text) for text in commands or USUAL_LESSONS]
    config = _config()
    teacher = Teacher(Shelf(config.folder, config.ports), config.folder, lights, typer.echo)
    with suppress(KeyboardInterrupt):
        asyncio.run(teacher.teach(lessons, port))
    print(
        f"Saved {teacher.saved}. A running VerseCue uses it now." if teacher.saved else "Nothing was learnt."
    )


def _config() -> "Config":
    from versecue.daemon.places import Places
    from versecue.daemon.settings import load_settings
    from versecue.integrations.midi import Config

    places = Places.find()
    config = load_settings(places.settings_file).integrations.get("midi")
    return config if isinstance(config, Config) else Config(folder=places.config / Config().folder)
