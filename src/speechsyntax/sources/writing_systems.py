"""Which script a letter belongs to, and which scripts a voice's language is written in."""

import unicodedata

# By eSpeak's language codes. The languages that are not here are written in Latin letters.
LANGUAGES = {
    "ARABIC": "ar fa ku ps sd ug ur",
    "ARMENIAN": "hy hyw",
    "BENGALI": "as bn bpy",
    "CHEROKEE": "chr",
    "CJK": "cmn hak ja yue zh",
    "CYRILLIC": "ba be bg bs cv kk ky mk mn nog ru sr tt uk uz",
    "DEVANAGARI": "hi kok mr ne",
    "ETHIOPIC": "am ti",
    "GEORGIAN": "ka",
    "GREEK": "el grc",
    "GUJARATI": "gu",
    "GURMUKHI": "pa",
    "HANGUL": "ko",
    "HEBREW": "he",
    "HIRAGANA": "ja",
    "KANNADA": "kn",
    "KATAKANA": "ja",
    "MALAYALAM": "ml",
    "MYANMAR": "my shn",
    "ORIYA": "or",
    "SINHALA": "si",
    "TAMIL": "ta",
    "TELUGU": "te",
    "THAI": "th",
}


def scripts_of_language(code: str) -> set[str]:
    """Those besides Latin, for a code such as ru or en-us."""
    language = code.lower().replace("_", "-").split("-")[0]
    return {script for script, languages in LANGUAGES.items() if language in languages.split()}


def script_of(letter: str) -> str:
    """The first word of its Unicode name, as in GREEK SMALL LETTER ALPHA."""
    return unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "?").split()[0]
