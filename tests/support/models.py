"""Fill the cache before the tests lose the network. The whole index of meanings is not needed."""

from versecue.daemon.places import Places
from versecue.daemon.progress_bars import progress_on_stderr
from versecue.engine.bible.library import Library
from versecue.engine.detection.concordance import Concordance
from versecue.engine.meaning.embedder import Embedder
from versecue.engine.meaning.model import MINILM
from versecue.engine.speech.models import prepare_model
from versecue.engine.speech.settings import SpeechSettings

if __name__ == "__main__":
    cache = Places.find().cache
    Concordance.load(Library.load(cache), cache)
    with progress_on_stderr() as progress:
        prepare_model(SpeechSettings(), cache, progress)
        Embedder.load(MINILM, progress)
