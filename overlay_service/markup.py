"""XML from users' files."""

from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from overlay_service.errors import InputError


def parse_xml(text: str, source: object) -> Element:
    try:
        return fromstring(text.lstrip())
    except DefusedXmlException:
        raise InputError(f"{source} declares XML entities, which Tablecast refuses. Remove its DOCTYPE.") from None
    except (ParseError, ValueError) as error:
        raise InputError(f"{source} is not valid XML ({error}). Export it again.") from None
