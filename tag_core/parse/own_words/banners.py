"""Where an earlier mail begins inside a body: at a banner, a block of header lines or an attribution.

Every function takes text that starts with a line break, which lets each pattern start with one too.
"""

import re

Span = tuple[int, int]

_FORWARD = (
    r"original (?:message|appointment|e-?mail|text)|forwarded (?:by|message|mail)"
    r"|(?:begin|start of) forwarded|reply (?:separator|message)|forward header|inline attachment follows"
    r"|message from"
    r"|urspr.ngliche nachricht|original-?nachricht|weitergeleitete? (?:nachricht|von)|message d.origine"
    r"|message (?:original|transf.r.)|mensaje (?:original|reenviado)|mensagem (?:original|encaminhada)"
    r"|messaggio (?:originale|inoltrato)|oorspronkelijk bericht|doorgestuurd bericht|ursprungligt meddelande"
    r"|исходное сообщение|пересылаемое сообщение|原始邮件"
)
_BANNER_REST = r"[^\n-]{0,200}+(?:-(?!-)[^\n-]{0,80}+){0,4}+(?:\n[^\n-]{0,80}+(?=---))?+-*+"
# A pattern that starts with a fixed string is found far sooner than one that starts with a choice.
_BANNERS = (
    re.compile(rf"--(?<!---)-*+ ?+(?i:{_FORWARD}){_BANNER_REST}"),
    re.compile(rf"__(?<!___)_*+ ?+(?i:{_FORWARD})[^\n]*+"),
    re.compile(
        r"\n(?:(?:Begin forwarded message|Anfang der weitergeleiteten (?:Nachricht|E-Mail)"
        r"|Début du message réexpédié ?|Inicio del mensaje reenviado):"
        r"| ?>>> [^\n]{3,150}\d:\d\d[^\n]{0,12}>>>)"
    ),
)
_VERBS = ("wrote", "writes", "crit", "escr", "schr", "skrev")
_WROTE = re.compile(
    r"(?:wrote|writes|a écrit|escribió|escreveu|ha scritto|(?:schrieb|schreef|skrev)[^\n:]{0,120}+)"
    r"[ \xa0]?:[ \t]*+(?=\n|\Z)"
)
_OPENS_ATTRIBUTION = re.compile(r"[ \t]*+(?:--- )?(?:On|At|Am|Le|El|Em|Il|Op|Den|In a message dated) ")
_QUOTE_MARK = re.compile(
    r"\s*?(?:\n[^\n]{1,20}\s*?)??\n(?:( {0,8}[A-Za-z]{0,10}>)|( ?(?:[|:)}%#]|[^\w\s]{1,2}\]))[^\n]*+\n\2)"
)
_DATED = re.compile(r"\d:\d\d|\d[/.-]\d+[/.-]\d|\b(?:19|20)\d\d\b")

_FIELDS = {
    "from": "From FROM Von De Da Van Från Fra От 发件人",
    "to": "To TO An À A Para Aan Till Til Кому 收件人",
    "cc": "cc Cc CC bcc Bcc BCC Kopie Копия 抄送",
    "date": "Sent Date DATE Gesendet Datum Envoyé Enviado Enviada Fecha Data Inviato Verzonden Skickat "
    "Отправлено 发送时间",
    "subject": "Subject SUBJECT Subj Betreff Objet Asunto Assunto Oggetto Onderwerp Ämne Emne Тема 主题",
    "other": "Sender Reply-To Importance Attachments Sensitivity Priority",
}
_KIND = {name: kind for kind, names in _FIELDS.items() for name in names.split()}
_FIELD = re.compile(r"\n[ \t]*+\*?+([^\W\d][\w-]{0,11}+)(?: el| em| by)?+[ \xa0]?+[:：]([^\n]*+)")  # noqa: RUF001
_LIST_RUNS_ON = re.compile(r"(?:\n[ \t]*+\S[^\n]*+)*+\s*+")
_LINE_RUNS_ON = re.compile(r"(?:\n[ \t]*+\S[^\n]*+){0,2}+\s*+")
_MORE_FIELDS = re.compile(r"(?:\n[A-Z][a-zA-Z]*+(?:-\w++)++:[^\n]*+(?:\n[ \t]++\S[^\n]*+)*+)*+")
_ANY_FIELD = re.compile(r"\s*+([A-Z][\w-]{1,40}+):[^\n]*+(?:\n[ \t]++\S[^\n]*+)*+")
_INDENTED = re.compile(r"[^\n]*+(?:\n {10,}+\S[^\n]*+)*+")
_TIME = re.compile(r"\d:\d\d")
# Lotus Notes names the author and the time above the To line, with no label.
_NOTES_STAMP = re.compile(
    r"\d[/.-]\d\d?[/.-]\d{2,4}\s+\d\d?:\d\d(?::\d\d)?(?:\s+[AP]M)?(?:\s+[A-Z]{2,4}\d?)?[ \t]*+"
    r"(?:\n[ \t]*+(?:Please respond to|Sent by:)[^\n]*+(?:\n[^\n]++)?)?\s*+\Z"
)
_LETTERHEAD = re.compile(r"\n\t[^\n]{1,60}\n\t\Z|\n[ \t]*+[-_]{5,}+\s*+\Z")


def earlier_mail(text: str) -> Span | None:
    """The span of the first banner or header block. All that follows belongs to earlier mail."""
    found = None
    end = len(text)
    for pattern in _BANNERS:
        position = 0
        while banner := pattern.search(text, position, end):
            line = text.rfind("\n", 0, banner.start() + 1)
            if line == banner.start() or not text[line + 1 : line + 9].lstrip(" \t").startswith(">"):
                found, end = banner.span(), banner.start()
                break
            position = text.find("\n", banner.end())
            if position < 0:
                break
    if columns := _notes_columns(text, end):
        found, end = columns, columns[0]
    return _header_block(text, end) or found


def without_fields(text: str) -> str:
    """`text` without the header lines at its start."""
    position = 0
    while (line := _ANY_FIELD.match(text, position)) and (line[1] in _KIND or "-" in line[1]):
        position = line.end()
    return text[position:]


def attributions(text: str) -> list[Span]:
    """The spans of lines such as `On Monday, Ann wrote:`, which may be wrapped over two."""
    spans: list[Span] = []
    if not any(verb in text for verb in _VERBS):
        return spans
    for verb in _WROTE.finditer(text):
        start = text.rfind("\n", max(0, verb.start() - 300), verb.start())
        if start < 0 or text[start + 1 : start + 9].lstrip(" ").startswith(">"):
            continue
        above = text.rfind("\n", max(0, start - 200), start)
        if above >= 0 and not _OPENS_ATTRIBUTION.match(text, start + 1) and _opens(text[above + 1 : start]):
            start = above
        line = text[start + 1 : verb.end()]
        if _opens(line) or "@" in line or _TIME.search(line) or quote_mark(text, verb.end()):
            spans.append((start, verb.end()))
    return spans


def quote_mark(text: str, position: int) -> str:
    """The mark, such as `>`, `|` or `AR>`, on the lines that follow an attribution, if they have one."""
    mark = _QUOTE_MARK.match(text, position, position + 400)
    return (mark[1] or mark[2]) if mark else ""


def _opens(line: str) -> bool:
    return bool(_OPENS_ATTRIBUTION.match(line) and _DATED.search(line))


def _notes_columns(text: str, end: int) -> Span | None:
    """Lotus Notes can set the author in a column to the left of To, cc and Subject."""
    subject = text.find("   Subject:", 0, end)
    to = text.rfind("  To:", 0, max(0, subject))
    if to < 0 or text.find("  cc:", to, subject) < 0:
        return None
    start = text.rfind("\n", 0, to)
    if to - start < 20 or ">" in text[start : start + 3]:
        return None
    for _ in range(3):
        above = text.rfind("\n", 0, start)
        if above < 0 or not text[above:start].strip() or not text.startswith(("\n ", "\n\t"), above):
            break
        start = above
    below = _INDENTED.match(text, subject)
    return start, below.end() if below else subject


def _header_block(text: str, end: int) -> Span | None:
    block: list[re.Match[str]] = []
    for line in _FIELD.finditer(text, 0, end):
        if line[1] not in _KIND:
            continue
        if block:
            runs_on = _LIST_RUNS_ON if _KIND[block[-1][1]] in ("to", "cc") else _LINE_RUNS_ON
            ended = _KIND[block[-1][1]] == "subject" and text[block[-1].end() : line.start()].count("\n")
            if ended or not runs_on.fullmatch(text, block[-1].end(), line.start()):
                if span := _as_mail(text, block):
                    return span
                block = []
        block.append(line)
    return _as_mail(text, block)


def _as_mail(text: str, block: list[re.Match[str]]) -> Span | None:
    """The block's span if it heads a mail, and not a memo, an agenda or an itinerary."""
    kinds = {_KIND[line[1]] for line in block}
    if len(kinds) < 2 or kinds.isdisjoint(("from", "to")):
        return None
    start, end = block[0].start(), block[-1].end()
    stamp = _NOTES_STAMP.search(text, max(0, start - 250), start)
    addressed, timed = "@" in text[start:end], _TIME.search(text, start, end)
    if "subject" in kinds:
        if not (stamp or addressed or timed or "cc" in kinds or any(line[1] == "Sent" for line in block)):
            return None
    elif not (stamp or (addressed and timed and "from" in kinds)):
        return None
    if stamp:
        start = _author_line(text, stamp.start())
    if above := _LETTERHEAD.search(text, max(0, start - 120), start):
        start = above.start()
    more = _MORE_FIELDS.match(text, end)
    return start, more.end() if more else end


def _author_line(text: str, stamp: int) -> int:
    start = text.rfind("\n", 0, stamp)
    for _ in range(3):
        line = text[start:stamp].lstrip()
        above = text.rfind("\n", 0, start)
        continues = line[:1] in "<0123456789" or line.startswith(("on ", "Sent by:"))
        if not continues or above < 0 or not text[above:start].strip():
            break
        start = above
    return start
