"""Words that mean the same in any organisation's mail."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


TITLES = _words("mr mrs ms miss dr prof sir esq phd cpa cfa mba")
GENERATIONS = _words("jr sr ii iii iv")

# The level between a country's ending and a registered name, as in example.co.uk.
REGISTRY_LEVELS = _words("ac co com edu go gob gouv gov govt ltd me mil ne net nhs or org plc sch")

# Anyone can take an address here, under any name.
PUBLIC_PROVIDERS = _words(
    """126 163 aim aol att attbi bellsouth bigfoot bigpond btinternet btopenworld charter comcast compuserve
    cox cs earthlink eircom email eudoramail excite fastmail free freemail freeserve gmail gmx googlemail
    hanmail hey home hotmail hushmail icloud inbox juno laposte libero live lycos mac mail me mindspring msn
    naver netcom netscape netzero ntlworld optonline orange outlook pacbell pm pobox prodigy proton
    protonmail qq rediffmail rocketmail rogers rr sbcglobal shaw sina sky sohu swbell t-online terra tiscali
    tuta tutanota uol usa verizon wanadoo web webtv yahoo yandex ymail zoho"""
)

ROLE_WORDS = _words(
    """abuse accounting accounts admin administration administrator alert alerts announce announcement
    announcements benefits billing careers ceo chairman committee communications compliance contact customer
    customerservice daemon department dept desk dev editor enquiries everyone feedback finance group help
    helpdesk hostmaster hr inc info inquiries invoices jobs legal list listserv llc ltd mailbox mailer
    majordomo marketing news newsletter newsletters noreply notification notifications office offers
    operations orders payroll postmaster reception recruiting relations resources sales security service
    services staff subscriptions support team temp updates users via webmaster"""
)

# A full first name, then its short forms. Forms of several names, such as Chris, Pat or Sam, are left out.
_FIRST_NAMES = """andrew andy, anthony tony, arthur art, barbara barb, benjamin ben, bradley brad,
    charles charlie chuck, clinton clint, cynthia cindy, daniel dan danny, david dave, deborah debbie,
    donald don, douglas doug, edward ed, elizabeth liz, frederick fred, geoffrey geoff, gregory greg,
    james jim jimmy, jeffrey jeff, jennifer jen jenny, jonathan jon, joseph joe, joshua josh, kenneth ken,
    kimberly kim, lawrence larry, matthew matt, michael mike, mitchell mitch,
    nicholas nick, pamela pam, peter pete,
    philip phil, raymond ray, rebecca becky, richard rick dick rich, robert bob rob, ronald ron,
    russell russ, sandra sandi, steven steve, stuart stu, susan sue, theodore ted, thomas tom tommy,
    timothy tim, vincent vince, walter walt, william bill billy will, zachary zach"""
FULL_FIRST_NAME = {
    short: full for full, *shorts in map(str.split, _FIRST_NAMES.split(",")) for short in shorts
}
