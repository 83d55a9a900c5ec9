"""What the invented firm's people write about. Each topic is a list of subjects with a body."""

Topic = list[tuple[str, str]]

WORDS = {
    "day": "Monday|Tuesday|Wednesday|Thursday|Friday|tomorrow",
    "client": "Alder Foods|Brightwater|Corvin Steel|Dunmore|Eastgate|Fenwick|Greyling|Holt Marine",
    "vendor": "Arden Supply|Bluepeak|Castell|Dray Services|Elmway|Foxhall",
    "site": "Northfield|Harbour Road|Millbrook|Kingsway|Lakeside",
    "sum": "4,000|9,500|12,000|18,000|25,000|40,000|75,000",
    "quarter": "Q1|Q2|Q3|Q4",
    "system": "billing|payroll|the portal|the order system|the VPN",
}

DEPARTMENTS: dict[str, Topic] = {
    "Finance": [
        ("{quarter} close", "{Please send|I still need} the accruals for {site} by {day}."),
        ("{vendor} invoice", "The invoice for {sum} {has no order number|is approved|was paid twice}."),
        ("Forecast", "Revenue from {client} is {sum} {above|below} plan. {Why?|I will update the sheet.}"),
        ("Audit request", "The auditors want {the ledger|our reserves|the contracts} by {day}."),
        ("Booking question", "Should we book the {sum} from {client} this quarter or next?"),
    ],
    "Sales": [
        ("{client} renewal", "They {want a discount|are ready to sign|have gone quiet}. I call them {day}."),
        ("Pipeline", "I moved {client} to {likely|at risk|won}, worth about {sum}."),
        ("Quote for {client}", "Can you {check|approve} the pricing before {day}?"),
        ("Customer visit", "{client} will tour {site} {day}. Who {can host|books lunch}?"),
    ],
    "Purchasing": [
        ("{vendor} order", "Delivery to {site} {slips to|is confirmed for} {day}."),
        ("Tender", "We have {two|three|four} bids. {vendor} is {cheapest|fastest|missing papers}."),
        ("Price change", "{vendor} wants {3|5|8} percent more. {Shall we push back?|I said no.}"),
        ("New supplier", "Please set up {vendor} once {the bank details|references} are checked."),
    ],
    "Operations": [
        ("{site} shift", "We are {two drivers|a fitter|a crew} short {day}. Can anyone cover?"),
        ("Pump repair", "Line {1|2|3|4} at {site} is {down|running again|due for service}."),
        ("Safety inspection", "The inspector visits {site} {day}. Have the {test logs|permits} ready."),
        ("Shipment", "The load for {client} {left on time|is held at customs|arrived damaged}."),
    ],
    "Engineering": [
        ("Valve design", "The new {seal|housing|spring} {passed|failed} the pressure test at {site}."),
        ("Drawings", "Revision {B|C|D} for {client} is ready. Comments by {day}, please."),
        ("Test results", "{Two|Three|Five} readings are out of range. I will repeat them {day}."),
        ("Prototype", "Parts from {vendor} {came in|are late}, so we build {day}."),
    ],
    "IT": [
        ("Outage", "We restart {system} {day} evening. Expect {ten minutes|an hour} offline."),
        ("Access", "Please {grant|remove} access to {system} for the {temp|trainee} at {site}."),
        ("Laptops", "{Six|Ten|Twenty} machines from {vendor} {need imaging|arrive soon}."),
    ],
    "Legal and People": [
        ("{client} contract", "The {liability|payment|notice} clause needs another look before {day}."),
        ("Interviews", "{Two|Three} candidates for {site} come in {day}. Can you join?"),
        ("Confidential", "Please keep the {pay review|reorganisation|settlement} to yourself until {day}."),
    ],
}

EVERYDAY: Topic = [
    ("Lunch", "{Noodles|Pizza|The canteen} {day}? {My treat.|Noon suits me.|Bring the others.}"),
    ("Meeting", "Can we move our {catch-up|review|planning call} to {day}?"),
    ("Out of office", "I am {at a course|on leave|at the dentist} {day}. Call if it is urgent."),
    ("Quick word", "{Call me|Drop by} when you can. {Easier than writing.|It will not take long.}"),
    ("Expenses", "My claim for the {site} trip {needs your approval|is still unpaid}."),
]

# Honest groups that cut across departments, as the rings do.
PROJECTS: list[Topic] = [
    [
        ("Office move", "The {desks|phones|archives} go to {site} {day}."),
        ("Floor plan", "{vendor} sent a new layout. It costs {sum} {more|less}."),
    ],
    [
        ("Project Heron", "Keep this within the group: we may {bid for|merge with} {client}."),
        ("Data room", "The advisers need our {margins|contracts|headcount} by {day}. Do not forward."),
    ],
    [
        ("Charity run", "We have {twelve|twenty|thirty} runners. Training starts {day}."),
        ("Summer party", "The {band|caterer|boat} is booked. Keep it a surprise until {day}."),
    ],
]

# The departments that each ring draws on, and what its members say to each other.
RINGS: list[tuple[tuple[str, ...], Topic]] = [
    (
        ("Finance", "Sales"),
        [
            ("{quarter} close", "Book the {sum} from {client} now. {They sign later.|The paper can follow.}"),
            ("{client} renewal", "Keep the side letter out of the {file|audit folder}."),
            ("Forecast", "We are {sum} short. {Release the reserve|Ship early} and reverse it later."),
            (
                "Audit request",
                "Give them only the {summary|signed copy}. {Say nothing more.|I will explain.}",
            ),
        ],
    ),
    (
        ("Purchasing", "Finance", "Operations"),
        [
            ("{vendor} invoice", "Split the {sum} so that each part stays under the approval limit."),
            ("Tender", "Let {vendor} see the other bids before {day}. {Usual terms.|They will be grateful.}"),
            ("Consulting fee", "{vendor} sends our share {day}. Call it {advisory work|a rebate}."),
        ],
    ),
    (
        ("Engineering", "Operations"),
        [
            ("Test results", "Use last {month's|year's} readings for {site}. Nobody will compare."),
            ("Safety inspection", "Tidy the logs before {day}, and leave out the {failed runs|leak}."),
            ("Certificate", "Sign off the {client} batch {now|anyway}. We can test it later."),
        ],
    ),
]

REPLIES = [
    "{Thanks|Got it|Understood|Fine by me}. {I will do it|Let us talk|You will have it} {day}.",
    "{Agreed|Done|Will do|Noted, thanks}.",
    "{Not sure|I have doubts} about this. Can we {talk|meet} {day}?",
    "Let me check with {the team|my manager|the site} first.",
]
FORWARD_NOTES = ["", "FYI.", "Can you {take this|have a look} {day}?", "See below. {Thoughts?|Your call.}"]

BROADCASTS: Topic = [
    ("Town hall", "Join us {day} at {site} for the {quarter} results."),
    ("Reminder", "Complete your {safety|ethics|security} training by {day}."),
    ("Good news", "We have won {client}. Thank you all."),
]
FEED = "{site}: {12|17|23|31} orders open, {0|1|2} late."

# The name, type and text of the file that comes with a subject that has this ending.
ATTACHMENTS = {
    "invoice": (
        "invoice.txt",
        "text/plain",
        "{subject}\nFor {parts|repairs|advisory work} at {site}.\nNet 30 days.",
    ),
    "Test results": ("readings.csv", "text/csv", "site,valve,bar\n{site},{seal|housing},{11.8|12.1|14.9}"),
}
