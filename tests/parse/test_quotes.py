import pytest
from hypothesis import given
from hypothesis import strategies as st

from tag_core.parse.own_words.quotes import forwarded_text, split_body

NOTES_FIELDS = "To: Ann Roe/HQ/Acme@Acme, Cy \nYoung/HQ/Acme@Acme\ncc:  \n\nSubject: Plan\n\nEarlier words"
EARLIER = [
    "-----Original Message-----\nFrom: \tLee, Bo\nSent:\tMonday\nTo:\tAnn\nSubject:\tPlan\n\nEarlier words",
    "________________\nFrom: Bo\nSent: Monday, 2 April 2012 9:00\nTo: Ann\nSubject: Plan\n\nEarlier words",
    "Von: Bo <bo@x.de>\nGesendet: Montag\nAn: Ann\nBetreff: Plan\n\nEarlier words",
    "*From:* Bo <bo@x.com>\n*Sent:* Monday\n*To:* Ann\n*Subject:* Plan\n\nEarlier words",
    f"Bo Lee@Acme\n01/03/2001 06:51 AM\n{NOTES_FIELDS}",
    f'"Bo Lee" <bo@x.com> on 06/12/2001 04:45:35 PM\nPlease respond to <bo@x.com>\n{NOTES_FIELDS}',
    f"\tAcme Corp.\n\t\n\tFrom:  Bo Lee          03/22/2001 04:59 PM\n\t\n\n{NOTES_FIELDS}",
    f"------ Forwarded by Ann Roe-Li/HQ on 01/31/2001 \n07:12 AM ------\n\n\nBo\n"
    f"01/30/2001 10:10 AM\n{NOTES_FIELDS}",
    f"{'Bo Lee':>20}\n{'06/06/2001':>20}      To: Ann\n{'':26}cc:\n{'':26}Subject: Plan\n\nEarlier words",
    "On Mon, Apr 2, 2012 at 6:26 PM, Bo Lee <\nbo@x.com> wrote:\n\n> Earlier words",
    "On Apr 3, 2012, at 4:19 PM, Bo wrote:\n\nEarlier words",
    "Le 2 avr. 2012 à 18:26, Bo a écrit :\n> Earlier words",
    "---------- Forwarded message ---------\n"
    "From: Bo <bo@x.com>\nDate: Mon\nSubject: Plan\nTo: Ann\n\nEarlier words",
    "Begin forwarded message:\n\n> From: Bo <bo@x.com>\n> Subject: Plan\n> To: Ann\n> \n> Earlier words",
]
ADDITIONS = [
    "-- \nAnn Roe, Acme",
    "Sent from my iPhone",
    "Ann Roe\nAcme Corp.\n1 Main Street\nPhone: 555-010-0199",
    "____________________\ndev mailing list\nhttps://x.org/listinfo/dev",
    "This e-mail is confidential and may be privileged. If you are not the intended\nrecipient, delete it.",
]


@pytest.mark.parametrize("rest", EARLIER + ADDITIONS)
def test_own_words_are_kept_apart(rest):
    own, quoted = split_body(f"Agreed.\n\nAnn\n\n{rest}\n")
    assert (own, quoted.split()) == ("Agreed.\n\nAnn", rest.split())


@pytest.mark.parametrize("earlier", EARLIER)
@pytest.mark.parametrize("above", ["", ADDITIONS[2] + "\n\n", EARLIER[0].removesuffix("Earlier words")])
def test_a_bare_forward_still_says_something(above, earlier):
    own, quoted = split_body(above + earlier)
    assert (own, forwarded_text(quoted)) == ("", "Earlier words")


@pytest.mark.parametrize("mark", [">", "|", "BL>"])
def test_answers_between_quotes_are_own_words(mark):
    body = f"On 2 April 2012, Bo wrote:\n{mark} When?\n{mark} Soon?\nToday.\n{mark} Where?\nHere."
    assert split_body(body)[0] == "Today.\nHere."


@pytest.mark.parametrize(
    "body",
    [
        "To: All staff\nFrom: The board\nSubject: Bonuses\n\nThere are none.",
        "My flight:\nFrom: Oslo\nTo: Rome\nDate: 3 May 10:30\nPick me up.",
        "Come along.\nDate: Tuesday\nTime: 1:30\nSubject: Results",
        "This is what he wrote:\n\nsell everything",
        "Please call:\nBo Lee\n555-010-0199",
        "This deal is confidential. I intended to tell you sooner, but was told that it was privileged.",
        "First point\n--------------------\nSecond point",
    ],
)
def test_look_alikes_stay_own_words(body):
    assert split_body(body) == (body, "")


@given(st.lists(st.sampled_from([*EARLIER, *ADDITIONS, "Yes.", "", "> no", "--", "To: x"]), max_size=8))
def test_nothing_is_lost(pieces):
    body = "\n".join(pieces)
    assert sorted("".join(split_body(body)[0].split() + split_body(body)[1].split())) == sorted(
        "".join(body.split())
    )


@pytest.mark.parametrize(
    "introduction",
    [
        "Lähettäjä: Cy <cy@x.com>\nLähetetty: 4. maaliskuuta 2024 9.00\nVastaanottaja: Ann\nAihe: Tili\n\n",
        "差出人: Cy <cy@x.com>\n送信日時: 2024年3月4日 9:00\n宛先: Ann\n件名: 口座\n\n",
        "보낸 사람: Cy\n보낸 날짜: 2024년 3월 4일 오전 9:00\n받는 사람: Ann\n제목: 계좌\n\n",
        "Saatja: Cy <cy@x.com>\nSaadetud: 4. märts 2024 09:00\nAdressaat: Ann\nTeema: Konto\n\n",
        "---------- Wiadomość przekazana ----------\n",
        "2024年3月4日(月) 9:00 Cy <cy@x.com>:\n\n",
        "4 Mar 2024 Pzt, 09:00 tarihinde Cy <cy@x.com>\nadresli kullanıcı şöyle dedi:\n> ",  # noqa: RUF001
    ],
)
def test_earlier_mail_in_other_languages(introduction):
    assert split_body(f"Ok.\n\n{introduction}Not mine")[0] == "Ok."


@pytest.mark.parametrize(
    "words",
    [
        "This message is confidential and intended only for you. Do not disclose it, and delete it.",
        "The agenda for 4/3/2024, from 9:00:\n\nBudget",
    ],
)
def test_own_words_that_look_like_something_else(words):
    assert split_body(f"Hi Bo, here it is.\n\n{words}")[1] == ""


def test_own_words_inside_a_notice_stay_own_words():
    notice = "This email is confidential. If you are not the intended recipient, delete it."
    assert split_body(f"{notice} Move the loss by Friday.") == ("Move the loss by Friday.", notice)
