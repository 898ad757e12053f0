from tests.outputs.fakes import AWKWARD, failure, reports
from tests.support.link import eventually, slide
from versecue.integrations import text_files


def contents(folder):
    return {path.name: path.read_text("utf-8") for path in folder.iterdir()}


async def test_the_files_hold_the_verse_and_are_emptied_on_leaving(link, tmp_path):
    link.set(live=slide(text=AWKWARD))
    async with link.running(text_files, text_files.Config(folder=tmp_path / "new")):
        await reports(link, "ready")
        assert contents(tmp_path / "new") == {"verse.txt": AWKWARD, "reference.txt": "John 11:35 (KJV)"}
    assert contents(tmp_path / "new") == {"verse.txt": "", "reference.txt": ""}


async def test_a_reader_never_sees_a_file_half_written(link, tmp_path):
    link.set(live=slide())
    async with link.running(text_files, text_files.Config(folder=tmp_path)):
        await reports(link, "ready")
        with (tmp_path / "verse.txt").open() as reader:
            link.set(live=slide(text="Another"))
            await eventually(lambda: (tmp_path / "verse.txt").read_text() == "Another")
            assert reader.read() == "Jesus wept."


async def test_a_deleted_file_returns_and_the_others_are_not_touched(link, tmp_path):
    link.set(live=slide())
    async with link.running(text_files, text_files.Config(folder=tmp_path)):
        await reports(link, "ready")
        written = (tmp_path / "reference.txt").stat().st_mtime_ns
        (tmp_path / "verse.txt").unlink()
        await eventually((tmp_path / "verse.txt").exists)
        assert (tmp_path / "reference.txt").stat().st_mtime_ns == written


async def test_a_share_that_is_not_mounted_is_reported_and_not_made(link, tmp_path):
    problem = await failure(text_files.run(text_files.Config(folder=tmp_path / "share/verses"), link))
    assert "Cannot write the text files" in problem.cause
    assert contents(tmp_path) == {}
