"""What front and back matter is called, and what it says, in the commoner languages."""

from __future__ import annotations

import re


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.IGNORECASE)


_MONTH = (
    r"(?:jan|feb|mar|apr|ma[iy]|ju[nl]|aug|sep|o[ckt]t|nov|de[cz]|fév|avr|jui|aoû|déc|mär|ene|abr"
    r"|ago|dic|fev|set|out|gen|mag|giu|lug|mei|maa)[^\W\d]{0,7}\.?"
)
DATE = _any(
    rf"\d{{1,2}}[./-]\d{{1,2}}[./-](?:\d\d){{1,2}}|\d{{4}}[./-]\d{{1,2}}(?:[./-]\d{{1,2}})?"
    rf"|\d{{1,2}}/\d{{4}}|(?:\d{{1,2}}[ -])?{_MONTH}[ ,-]+(?:\d{{1,2}}\w{{0,2}},? |de )?\d{{4}}"
    rf"|\d{{1,2}}[ -]{_MONTH}[ -]\d\d|\d{{1,2}}\.? [^\W\d]{{3,12}} (?:19"
    rf"|20)\d\d|\d{{4}} ?年.{{0,9}}"
)
_VERSION = (
    r"versi[oó]n(?:e|s)?|versão|versie|wersja|r[eé]vis\w+|rev|ver|edition|edici[oó]n|issue"
    r"|верси[яи]|版本?"
)
VERSION = _any(_VERSION)
NUMBERED_VERSION = _any(rf"(?:{_VERSION})\.?:? ?(?:no\.? ?|#)?v?\d[\w.]*|v\d+\.\d[\d.]*")
DATE_WORD = _any(r"dated?|datum|fecha|data|дата|日付|日期")
CHANGE_WORD = _any(
    r"changes?|amendments?|authors?|writer|editor|modifi\w+|auteurs?|änderung\w*|aut(?:ore?|ora)"
    r"|bearbeiter|cambios?|altera\w+|wijziging\w*|изменени\w+|автор"
)
# What a procedure says about itself.
CONTROL = _any(
    r"(?:prepared|written|approved|reviewed|authori[sz]ed|checked|issued|revised|created|compiled"
    r"|endorsed|ratified|presented|edited) (?:by|on)|(?:effective|review|issue|approval|revision"
    r"|creation|release) date|date (?:of )?(?:issued?|approv\w+|review\w*|created|adopted)"
    r"|(?:next|last) (?:review\w*|revis\w+|updated?)|(?:document|doc|sop|policy)\.? (?:no|number|id"
    r"|ref\w*|owner|title|status|version)|sop ?#|supersedes|approvers?"
    r"|reviewers?|authors?(?= ?(?::|\||$))"
    r"|(?:rédigé|approuvé|vérifié|validé)e? par|rédacteur|approbateur|erstellt|geprüft|freigegeben"
    r"|gültig ab|(?:elaborado|revisado|apro[bv]ado) por|elabor[oó]|aprob[oó]|redatto|approvato"
    r"|opgesteld|goedgekeurd|утвержд\w+|разработа\w+|затвердж\w+"
)
RECORD_NAME = _any(
    r"(?:(?:document|sop|policy|template) )?(?:(?:revision|version|change|amendment|review|update"
    r"|approval|modification)s?(?: (?:and|&) \w+)? (?:history|log|record"
    r"|control|table|sheet|summary"
    r"|tracking)|revisions?|approvals?|changelog|versions|sign[- ]?off)"
    r"|document (?:history|control|information|details|properties)(?: \w+)?"
    r"|(?:record|history|summary|table|list) of (?:changes|revisions|amendments)|distribution list"
    r"|(?:historique|suivi) d\w+ \w+|(?:änderungs|versions|revisions|dokumenten)(?:historie|verlauf"
    r"|verzeichnis|übersicht)|freigabe|(?:historial|histórico|control|controle|registro) de \w+"
    r"|aprobaci[oó]n|versiebeheer|(?:storia|cronologia) delle \w+"
    r"|история изменений|改訂履歴|修订记录"
)
# What only a cover or the page behind it is headed by.
IMPRINT_NAME = _any(
    rf"{CONTROL.pattern}|prepared for|contributors|co(?:l|ll)abora[dt]or[es]+|editors?|distribution"
    r"|(?:suggested |recommended )?citation|how to cite\b.*"
)
# What a box at the top of a procedure says of it, though any of these alone may be teaching.
BOX_LABEL = _any(
    r"(?:\w+ )?(?:title|subject|owner|department|status|date|page|number|no\.?|ref|code)|effective"
    rf"|{_VERSION}|date .{{1,40}}|principal investigator|standard operating procedure|código|fecha"
)
SIGNATURE = _any(
    r"signatures?|initials|signed|unterschrift(?:en)?|firmas?|assinaturas?|handtekening"
    r"|podpis|подпись|підпис"
    r"|署名|签名|签字"
)
FORM_NAME = _any(
    rf"{SIGNATURE.pattern}|acknowledg\w+|receipt|declaration|attestation|certification|sign[- ]?off"
    r"|training (?:record|log)|documentation of training|accusé|acuse|empfangsbestätigung"
)
FORM_FIELD = _any(r"dated?|name|nom|datum|fecha|nombre|data|nome|naam|title|дата|фио|日付|日期")
PLEDGE = _any(
    r"I,? (?:have|hereby|acknowledge|confirm|certify|agree|understand)|(?:have|has) (?:\w+ )?read"
    r"|sign(?:ing)? (?:below|and)|undersigned|je soussign\w+|avoir (?:lu|pris)|gelesen|bestätige"
    r"|he leído|declaro|dichiaro|gelezen|ознакомлен\w*"
)
CREDITS_NAME = _any(
    r"acknowledge?ments?(?: (?:and|&|/) \w+)?|(?:image|photo"
    r"|picture) (?:credits|attributions?|sources)"
    r"|colophon|imprint|about the authors?|remerciements|danksagung|impressum|bildnachweise?"
    r"|agradecimi?entos|ringraziamenti|dankwoord|colofon|благодарности|подяки|謝辞|致谢"
)
# A student's handbook has credits too.
MAY_NAME_CREDITS = _any(r"cr[eé]dit[so]s?|attributions?|contributors|authors|auteurs|autore[ns]")
NOTICE = re.compile(
    r"(?:©|\(c\)|copyright)[ ©(c)]{0,5}(?:\D{0,40} )?(?:19|20)\d\d|^©|(?:all|no"
    r"|some) rights reserved"
    r"|(?:suggested|recommended) citation|\bISBN[ :-]+\d|droits réservés|rechte vorbehalten"
    r"|(?:derechos|direitos) reservados|diritti riservati|права защищены"
    r"|\bth(?:is|ese) (?:work|document|manual|material|slide|presentation|guide|course|handbook)s?"
    r" (?:is|are) (?:licen[sc]ed|released|distributed|copyright)",
    re.IGNORECASE,
)
OPEN_LICENCE = re.compile(r"creative\s?commons|\bCC[- ]BY\b", re.IGNORECASE)
LICENCE = re.compile(
    r"licen[csz]|lizenz|лиценз|permission|reproduc|redistribut|warranty", re.IGNORECASE
)
RIGHTS_NAME = _any(
    r"copyright\w*|licen[csz]\w+|legal\w*|lizenz\w*|rechtliche\w*|mentions légales|права|лиценз\w+"
)
THANKS = _any(
    r"(?:many |thank you and )?thank(?:s| you)(?: (?:very much|all|everyone|for [\w ]{3,40}))?"
    r"|(?:any |further |more )?questions?(?: (?:and|&|or) (?:answers|comments|discussion))?|q ?& ?a"
    r"|comments"
    r"|(?:the )?end(?: of \w+)?|contacts?(?: us| me| details| info\w*)?|get in touch|fine?|ende"
    r"|merci[\w ']{0,40}|des questions|(?:vielen |herzlichen )?danke?[\w ]{0,40}|(?:noch )?fragen"
    r"|(?:muchas )?gracias[\w ]{0,30}|preguntas|(?:muito )?obrigad[oa][\w ]{0,30}|perguntas|dúvidas"
    r"|grazie[\w ']{0,30}|domande|bedankt[\w ]{0,30}|vragen|dziękuj[\w ]{1,30}|спасибо[\w ]{0,30}"
    r"|вопросы|дякую[\w ]{0,30}|(?:за)?питання|terima kasih"
    r"|teşekkür\w*|\w*ありがとう\w*|谢谢\w*|감사합니다"
)
ADDRESS = re.compile(r"https?://|www\.|\w@\w|^contact\b", re.IGNORECASE)
PRESENTER = _any(
    r"(?:(?:about|meet) )?(?:your |the |today['’]s )?(?:presenter|speaker|instructor|trainer"
    r"|facilitator|lecturer)s?|about me|who am i\??|referent(?:in)?|formateur|ponentes?"
)
FUNDED = _any(
    r"th(?:is|ese) (?:work|project|material|course|training|research)s? (?:\w+ ){1,3}"
    r"(?:funded|supported)"
)
PLACEHOLDER = re.compile(
    r"[\[<]\W{0,2}(?:insert|add\w*|to ?do|tb[acd]|placeholder|to be \w+|to come|editor|draft note"
    r"|à compléter|insérer|einfügen|insertar)\b[^\[\]<>]{0,150}[\]>]"
    r"|click (?:or tap )?(?:here )?to enter (?:text|a date)\.?"
    r"|\W*(?:this )?page (?:is |has been )?(?:intentionally|deliberately) (?:left )?blank\W*"
    r"|\W*this page (?:is )?left (?:intentionally blank|blank intentionally)\W*",
    re.IGNORECASE,
)
# Kinds of file, as titles name them.
GENRE = _any(
    r"\w*(?:manual|handbook|handbuch|guide|guidelines?|anleitung|anweisung|leitfaden|richtlinie"
    r"|skript|handleiding|handboek)|procedures?|procédures?|procedimi?entos?"
    r"|procedura|sop|polic(?:y|ies)"
    r"|protoco(?:ll?[oe]?)|manuel|manuale|gu[ií]a|guida|livret|règlement|reglamento|pol[ií]tica"
    r"|politique|code of \w+|syllabus|workbook|lecture notes|руководство|инструкция|положение"
    r"|посібник|інструкція"
)
