"""An XML file in any of the formats, parsed as a stream and with entities forbidden."""

import re
from pathlib import Path
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import errors

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from versecue.engine.bible.importing.draft import Draft
from versecue.engine.bible.importing.files import GET_IT_AGAIN, decode
from versecue.engine.bible.importing.markup import Reader
from versecue.engine.bible.importing.nested import NestedReader
from versecue.engine.bible.importing.osis import OsisReader
from versecue.engine.bible.importing.usx import UsxReader
from versecue.engine.problems import Problem

_READERS = {"xmlbible": NestedReader, "bible": NestedReader, "osis": OsisReader, "usx": UsxReader}
_ROOT = re.compile(r"<!--.*?-->|<(?:[\w-]+:)?(\w+)", re.DOTALL)
_CHUNK = 2**20
_CUT_SHORT = (errors.XML_ERROR_NO_ELEMENTS, errors.XML_ERROR_UNCLOSED_TOKEN)


def read_xml(path: Path) -> list[Draft]:
    """Nothing, if it is XML of some other kind."""
    text = decode(path)
    root = next((match[1].lower() for match in _ROOT.finditer(text, 0, _CHUNK) if match[1]), "")
    if root not in _READERS:
        return []
    reader: Reader = _READERS[root]()
    parser = DefusedXMLParser(target=reader)
    try:
        for start in range(0, len(text), _CHUNK):
            parser.feed(text[start : start + _CHUNK])
        parser.close()
    except DefusedXmlException as error:
        cause = f"{path.name} defines XML entities, which no Bible needs and which can exhaust the memory."
        raise Problem(cause, "Get the Bible from its publisher.") from error
    except ParseError as error:
        if errors.messages.get(error.code) in _CUT_SHORT:
            raise Problem(f"{path.name} is cut short, at line {error.position[0]}.", GET_IT_AGAIN) from error
        raise Problem(
            f"{path.name} is damaged XML: {error}.", f"{GET_IT_AGAIN} Or mend that line."
        ) from error
    return [reader.draft]
