"""From the `model` setting to a folder that CTranslate2 can load."""

import hashlib
import logging
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from versecue.engine.downloads import NoSuchFile, fetch, folder_of
from versecue.engine.problems import Misconfigured, Unavailable
from versecue.engine.progress import Progress, silent
from versecue.engine.speech.settings import SpeechSettings
from versecue.engine.speech.threads import most_threads

if TYPE_CHECKING:
    from versecue.engine.speech.whisper import Whisper

log = logging.getLogger(__name__)

SIZES = {
    **{size + kind: size + kind for size in ("tiny", "base", "small", "medium") for kind in ("", ".en")},
    **{"large-v2": "large-v2", "large-v3": "large-v3", "large": "large-v3", "turbo": "large-v3-turbo"},
}
TRANSFORMERS_FILES = ("config.json", "generation_config.json", "tokenizer.json", "model.safetensors")
CTRANSLATE2_FILES = ("config.json", "tokenizer.json", "model.bin")
CONVERSION_VERSION = 1


def wants_cuda(settings: SpeechSettings) -> bool:
    if settings.device != "auto":
        return settings.device == "cuda"
    import ctranslate2

    return bool(ctranslate2.get_cuda_device_count())


def load_model(settings: SpeechSettings, cache: Path, progress: Progress = silent) -> "Whisper":
    """Ready, and warmed by one pass."""
    from versecue.engine.speech.sound import silence
    from versecue.engine.speech.whisper import Whisper

    folder, cuda = prepare_model(settings, cache, progress), wants_cuda(settings)
    try:
        whisper = Whisper(folder, cuda, settings.threads or most_threads())
        whisper.read(whisper.encode(silence(1)), "", (), 1)  # missing CUDA libraries show only here
    except Exception as error:  # tokenizers raises a bare Exception
        if cuda and settings.device == "auto":
            log.warning("CUDA does not work (%s), so speech is recognised on the CPU.", error)
            return load_model(settings.model_copy(update={"device": "cpu"}), cache, progress)
        cure = "Delete that folder if VerseCue made it, or set speech.model to another model."
        raise Misconfigured(
            f"The speech model in {folder} does not run ({error}).",
            'Install CUDA 12 and cuDNN, or set speech.device to "cpu".' if cuda else cure,
        ) from error
    return whisper


def prepare_model(settings: SpeechSettings, cache: Path, progress: Progress = silent) -> Path:
    """Download and convert what is missing. With everything cached it is quick, and offline."""
    name = settings.model
    if name == "auto":
        name = "small" if wants_cuda(settings) else "base"
    if name in SIZES:
        source = fetch(f"openai/whisper-{SIZES[name]}", TRANSFORMERS_FILES, progress)
    elif (source := Path(name).expanduser()).is_dir():
        source = source.resolve()
    else:
        source = _fetch_either_form(name, progress)

    ready = (source / "model.bin").is_file()
    for needed in CTRANSLATE2_FILES if ready else TRANSFORMERS_FILES:
        if not (source / needed).is_file():
            raise Misconfigured(
                f"{source} is not a whole Whisper model: it has no {needed}.",
                'Copy the whole model there, or set speech.model to "auto".',
            )
    return source if ready else _converted(source, cache, progress)


def _fetch_either_form(repo: str, progress: Progress) -> Path:
    if not (folder_of(repo) / "model.bin").is_file():
        try:
            return fetch(repo, TRANSFORMERS_FILES, progress)
        except NoSuchFile:
            pass
    folder = fetch(repo, CTRANSLATE2_FILES, progress)
    if not any(folder.glob("vocabulary.*")):
        try:
            fetch(repo, ["vocabulary.json"], progress)
        except NoSuchFile:
            fetch(repo, ["vocabulary.txt"], progress)
    return folder


def _converted(source: Path, cache: Path, progress: Progress) -> Path:
    weights = (source / "model.safetensors").stat()
    identity = f"{CONVERSION_VERSION} {source} {weights.st_size} {int(weights.st_mtime)}"
    target = cache / "whisper" / f"{source.name}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"
    if target.is_dir():
        return target
    from versecue.engine.speech.convert import convert

    what, draft = f"Converting {source.name}", target.with_name(f"{target.name}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.parent / ".lock"):
            if not target.is_dir():
                progress(what, 0, 1)
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                convert(source, draft)
                draft.rename(target)
                progress(what, 1, 1)
    except OSError as error:
        raise Unavailable(
            f"The speech model could not be saved in {target.parent}: {error.strerror}.",
            "Free some disk space, or make that folder writable.",
        ) from error
    except Exception as error:  # safetensors and tokenizers raise bare Exceptions
        raise Misconfigured(
            f"{source} does not hold a usable Whisper model ({error}).",
            "Delete that folder if it was downloaded, or set speech.model to another model.",
        ) from error
    return target
