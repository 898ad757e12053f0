"""Testing outputs with a sample verse."""

import asyncio
from collections.abc import Collection

from versecue.daemon.checkup.findings import as_text, has_failed
from versecue.daemon.checkup.trial import SAMPLE, trial
from versecue.daemon.home_lock import is_claimed
from versecue.daemon.places import Places
from versecue.daemon.settings import Settings
from versecue.daemon.setup.live_meter import enter_pressed
from versecue.engine.bible.library import Library


def show_sample(outputs: Collection[str], settings: Settings, places: Places, wait_for_enter: bool) -> bool:
    """Put it on these outputs, say how each fared, and take it down. False if any failed."""

    async def show() -> bool:
        library = Library.load(places.cache, places.bibles)
        async with trial(outputs, settings, places, library, show_sample=True) as healths:
            for name, health in healths.items():
                print(as_text(name, health))
            worked = not any(map(has_failed, healths.values()))
            if worked and wait_for_enter:
                print(f"{SAMPLE} should be on its screen now. Press Enter to take it down.")
                await enter_pressed()
            return worked

    if is_claimed(places):
        print(f"VerseCue is running, so no sample is sent. Once saved, try `versecue ctl goto {SAMPLE}`.")
        return True
    print(f"Sending {SAMPLE} to {', '.join(outputs)}.", flush=True)
    return asyncio.run(show())
