from versecue.engine.bible.reference import Ref
from versecue.engine.state import Suggestion


def queue_of(*osis_ids):
    return tuple(Suggestion(Ref.from_osis(osis), "text", "quotation", 0.7, "", "") for osis in osis_ids)
