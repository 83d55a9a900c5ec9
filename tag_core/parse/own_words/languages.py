"""The words with which mail programs introduce earlier mail, in the languages that they are sold in."""

# ruff: noqa: RUF001

# Between rows of dashes, in any case.
BANNER_WORDS = (
    r"original (?:message|appointment|e-?mail|text)|forwarded (?:by|message|mail)"
    r"|(?:begin|start of) forwarded|reply (?:separator|message)|forward header|inline attachment follows"
    r"|message from"
    r"|urspr.ngliche nachricht|original-?nachricht|weitergeleitete? (?:nachricht|von)|message d.origine"
    r"|message (?:original|transf.r.)|mensaje (?:original|reenviado)|mensagem (?:original|encaminhada)"
    r"|messaggio (?:originale|inoltrato)|oorspronkelijk bericht|doorgestuurd bericht|ursprungligt meddelande"
    r"|vidarebefordrat|oprindelig meddelelse|opprinnelig melding|videresendt|alkuperäinen viesti"
    r"|välitetty viesti|oryginalna wiadomość|wiadomość (?:oryginalna|przekazana)|treść przekazanej"
    r"|původní (?:zpráva|e-mail)|přeposlaná zpráva|pôvodná správa|eredeti üzenet|továbbított üzenet"
    r"|mesaj (?:original|redirec.ionat)|(?:özgün|orijinal|yönlendirilmiş) (?:ileti|mesaj)|pesan asli"
    r"|исходное сообщение|перес(?:ылаемое|ланное) сообщение|(?:вихідне|переслане) повідомлення"
    r"|αρχικό μήνυμα|προωθημένο μήνυμα|הודעה מקורית|رسالة أصلية|الرسالة الأصلية"
    r"|原始邮件|转发(?:的)?邮件|原始郵件|轉寄(?:的)?郵件|元のメッセージ|転送(?:された)?メッセージ"
    r"|원본 (?:메시지|메일)|전달된 메(?:시지|일)"
)

# Apple Mail's, on a line that ends in a colon.
FORWARD_LINES = (
    "Begin forwarded message|Anfang der weitergeleiteten (?:Nachricht|E-Mail)"
    "|Début du message (?:réexpédié|transféré) ?|Inicio del mensaje reenviado|Inizio messaggio inoltrato"
    "|Início da mensagem (?:encaminhada|reencaminhada)|Begin doorgestuurd bericht|Vidarebefordrat (?:brev"
    "|mejl)"
    "|Start på videresendt besked|Videresendt melding|Początek przekazywanej wiadomości"
    "|Начало переадресованного (?:сообщения|письма)|転送されたメッセージ|下面是被转发的邮件"
)

_LABELS = {
    "from": "From|FROM|Von|De|Da|Van|Från|Fra|Od|Nadawca|Šalje|Feladó|Lähettäjä|Kimden|Gönderen|De la|Dari|Từ"
    "|От|От кого|Від|Από|מאת|من|จาก|发件人|寄件者|寄件人|差出人|送信者|보낸 사람|보낸사람",
    "to": "To|TO|An|À|A|Para|Per a|Aan|Till|Til|Do|Adresat|Komu|Prima|Za|Címzett|Vastaanottaja|Kime|Către"
    "|Kepada"
    "|Đến|Кому|До|Προς|אל|إلى|ถึง|收件人|收件者|宛先|받는 사람|받는사람",
    "cc": "cc|Cc|CC|bcc|Bcc|BCC|Kopie|Kopia|Kopi|Kopio|DW|Másolatot kap|Bilgi|Копия|Копія|Κοιν.|עותק|抄送"
    "|副本|참조",
    "date": "Sent|Date|DATE|Gesendet|Datum|Envoyé|Enviado|Enviada|Enviat|Fecha|Data|Inviato|Verzonden|Skickat"
    "|Sendt|Dato|Wysłano|Wysłane|Odesláno|Odoslané|Poslano|Dátum|Elküldve|Küldve|Lähetetty|Päiväys|Gönderildi"
    "|Tarih|Trimis|Dikirim|Tanggal|Đã gửi|Отправлено|Дата|Надіслано|Изпратено|Στάλθηκε|Ημερομηνία|נשלח|תאריך"
    "|تم الإرسال|التاريخ|ส่ง|发送时间|日期|时间|寄件日期|送信日時|日付|日時|보낸 날짜|보낸날짜|날짜",
    "subject": "Subject|SUBJECT|Subj|Betreff|Objet|Sujet|Asunto|Assunto|Assumpte|Oggetto|Onderwerp|Ämne"
    "|Emne|Temat"
    "|Předmět|Predmet|Tárgy|Aihe|Konu|Subiect|Subjek|Perihal|Chủ đề|Тема|Относно|Θέμα|נושא|الموضوع|เรื่อง"
    "|主题|主旨|件名|제목",
    "other": "Sender|Reply-To|Importance|Attachments|Sensitivity|Priority",
}
KIND_OF_LABEL = {label: kind for kind, labels in _LABELS.items() for label in labels.split("|")}
