"""What a column's heading says that it holds."""

import re
import unicodedata
from typing import NamedTuple

# A column with this heading tells namesakes apart, but may be no more than a count of the rows.
FILE_ID = "id"
# Canvas's headings for the school's own number and login.
CANVAS_ID, CANVAS_LOGIN = "sisuserid", "sisloginid"
# Spanish lists give it a column of its own, which is taken as more of the last name.
SECOND_SURNAME = "second_surname"
# Moodle numbers the students anew for each assignment, so this too says nothing of other lists.
MOODLE_ID = "identifier"

# Without spaces or punctuation. Where two columns fit one role, the earlier word wins.
_HEADINGS = {
    "name": "childsname childname namedeskindes nomdelenfant "
    "fullname name displayname playername studentname participantname entrantname names "
    "label player student participant entrant players students competitor pupil member "
    "vollständigername vorundnachname wieheißtdu wieheißensie spieler teilnehmer teilnehmerin "
    "schüler studierende nomcomplet joueur étudiant élève nombre nombrecompleto cómotellamas "
    "jugador estudiante alumno participante nome nomecompleto nominativo giocatore studente "
    "jogador aluno naam volledigenaam voorenachternaam speler deelnemer namn fullständigtnamn "
    "förochefternamn spelare navn fuldenavn fulltnavn spiller nafn nimi kokonimi pelaaja mängija "
    "osaleja jméno celéjméno meno hráč zawodnik gracz uczestnik név teljesnév játékos nume "
    "numecomplet jucător ime igrač adsoyad adısoyadı isim oyuncu họvàtên họtên "
    "фио фамилияимяотчество піб имя імя име "
    "полноеимя участник учасник игрок гравець спортсмен студент όνομα ονοματεπώνυμο παίκτης "
    "שם الاسم نام नाम ชื่อ 姓名 全名 名字 名稱 名称 选手 選手 棋手 学生 學生 氏名 名前 お名前 "
    "フルネーム 選手名 受講者 参加者 이름 성명 성함 선수 선수명 학생 참가자",
    "first": "firstname givenname givennames firstnames forename forenames first given vorname "
    "prénom prénoms nombres primeironome nomepróprio voornaam förnamn fornavn etunimi eesnimi "
    "vārds vardas imię imiona křestníjméno krstnémeno keresztnév utónév prenume adı tên 名 "
    "rufname roepnaam",
    "middle": "middlename middlenames middleinitial middle patronymic zweitervorname "
    "deuxièmeprénom segundonombre tussenvoegsel tussenvoegsels voorvoegsel mellannamn mellemnavn "
    "mellomnavn drugieimię têndệm отчество побатькові ミドルネーム",
    "last": "lastname surname familyname last family secondname surnames nachname familienname nom "
    "nomdefamille apellido apellidos cognom cognoms cognome sobrenome apelido últimonome "
    "achternaam efternamn efternavn etternavn sukunimi perekonnanimi perenimi uzvārds pavardė "
    "nazwisko příjmení priezvisko vezetéknév családnév numedefamilie prezime priimek soyad soyadı "
    "họ фамилия прізвище презиме επώνυμο επίθετο 姓 姓氏 苗字 성 soyisim "
    "primerapellido apellidopaterno apellido1 1erapellido primercognom cognom1",
    SECOND_SURNAME: "segundoapellido apellidomaterno apellido2 2oapellido segoncognom cognom2",
    "email": "email emailaddress mail emails emailid mailaddress contactemail emailadresse "
    "mailadresse courriel adressedecourriel adressecourriel adresseemail adressemail "
    "adressedemessagerie correo correoelectrónico direccióndecorreo direccióndecorreoelectrónico "
    "indirizzoemail postaelettronica endereçodeemail correioeletrónico emailadres epost "
    "epostadress epostadresse sähköposti sähköpostiosoite epostiaadress meiliaadress epasts "
    "elpaštas adresemail emailováadresa emailcím adresadeemail eposta epostaadresi почта "
    "электроннаяпочта адресэлектроннойпочты элпочта електроннапошта електроннаадреса имейл "
    "διεύθυνσηηλεκτρονικούταχυδρομείου 邮箱 郵箱 邮件 电子邮件 電子郵件 电子邮箱 電子郵箱 "
    "电子邮件地址 電子郵件地址 電子郵件信箱 電子信箱 電郵 邮箱地址 email地址 メール メールアドレス "
    "eメール 電子メール 이메일 이메일주소 전자메일",
    "account": "account accountname username benutzername anmeldename nomdutilisateur "
    "nombredeusuario nomeutente nomedeusuário nomedeutilizador gebruikersnaam användarnamn "
    "brugernavn brukernavn käyttäjätunnus käyttäjänimi kasutajanimi nazwaużytkownika "
    "uživatelskéjméno felhasználónév kullanıcıadı логин имяпользователя 用户名 使用者名稱 "
    "ユーザー名 ユーザ名 사용자이름 사용자명",
    "id": f"{CANVAS_ID} orgdefinedid studentid studentnumber studentno idnumber matrikelnummer "
    "idnummer numérodétudiant numéroétudiant numérodidentification númerodeid matrícula matricola "
    "codiceidentificativo númerodeidentificação studentnummer opiskelijanumero tunnistenumero "
    "numerid numeralbumu numerindeksu öğrencinumarası индивидуальныйномер memberid membernumber "
    "membershipnumber mitgliedsnummer playerid 学号 學號 学籍番号 学生番号 idナンバ 학번 "
    f"{CANVAS_LOGIN} canvasuserid {FILE_ID} {MOODLE_ID}",
    "rating": "rating elo elorating rtg ratings seedingrating newrating currentrating rifrating "
    "fiderating whr rtgi irtg rtgn nrtg wertung wertungszahl dwz classementelo reiting "
    "reitings reitingas vahvuusluku értékszám рейтинг 等级分 等級分 レーティング レート 레이팅",
    "seed": "seed seeding seeds seedno seednumber setzplatz têtedeserie cabezadeserie посев "
    "种子 種子 シード 시드",
    "games": "games gamesplayed ratedgames gms partien spiele parties partidas partite partiid "
    "mänge partie партии партий игры 对局数 對局數 対局数 대국수",
    "country": "country countrycode federation fed nation nat nationality land föderation pays "
    "país federación paese nazione maa riik valsts šalis kraj země krajina ország țara država ülke "
    "страна федерация країна χώρα 国家 國家 国家或地区 国籍 國籍 国 국가 국적",
    "club": "club clubname school verein schule klub klubb klubi klubs klubas clube circolo "
    "società vereniging forening seura oddíl egyesület kulüp клуб σύλλογος 俱乐部 俱樂部 单位 單位 "
    "所属 所屬 クラブ 소속 클럽",
    "team": "team teamname squad mannschaft équipe equipo equipa equipe squadra ploeg joukkue "
    "võistkond meeskond komanda drużyna družstvo csapat takım команда ομάδα 队伍 隊伍 队名 隊名 "
    "代表队 チーム チーム名 팀 팀명",
    "board": "board boardno boardnumber boardorder brett échiquier tablero scacchiera tabuleiro "
    "bord laud szachownica šachovnice доска дошка 台次 ボード",
    "captain": "captain teamcaptain capt kapitän mannschaftsführer capitaine capitán capitano "
    "capitão aanvoerder kapten kapteeni kapitan kapitán капитан капітан 队长 隊長 主将 주장",
    "title": "title tit titel titre título titolo tittel tiitel tituls tytuł titul titlu unvan dan "
    "звание титул звання τίτλος 称号 稱號 段位 段级位 段級位 タイトル 단위 단급",
    "federation_id": "federationid fedid rifid renjunetid fideid fideno nationalid licence license "
    "licencenumber licensenumber lizenz lizenznummer passnummer numérodelicence licencia tessera "
    "licens licencja litsents 会員番号 会员号 會員編號 회원번호",
}
# The words of a form's question, and of a longer heading, that do not change what is asked for.
_FILLERS = (
    "what whats is s your my the please enter type write provide of and student students player "
    "players participant pupil und wie lautet dein deine ihr ihre bitte et quel quelle est votre "
    "ton vos y cuál es tu su del e qual è il tuo o seu en wat je jouw uw och og vad är ditt din "
    "ja sinu teie sinun i a twoje twój tvoje vaše és ve și и ваше ваш ваша твоё введите укажите "
    "та και child childs"
)
_EAST_ASIAN_FILLERS = (
    "请输入 请填写 請輸入 請填寫 您的 你的 是什么 是什麼 学生 學生 选手 選手 あなたの "
    "を入力してください をご記入ください を記入してください を教えてください 참가자 학생 "
    "을입력하세요 를입력하세요 을입력해주세요 를입력해주세요 을적어주세요"
)
_BRACKETS = re.compile(r"\((.*)\)|\[(.*)\]")
# Forms number their questions, and put a digit after a heading that they have twice.
_NUMBERING = re.compile(r"^q?\d+ ?[.、):]|(?<=[^\W\d])\d$")
NAME_ROLES = frozenset({"name", "first", "last"})
_ASKED = 500


class Meaning(NamedTuple):
    role: str
    order: int


def heading(cell: str) -> str:
    """`E-Mail (optional):` is `email`. Digits stay, so that `Player 1` is not a heading."""
    return "".join(_words(_BRACKETS.sub("", _plain(cell))))


def _plain(cell: str) -> str:
    letters = unicodedata.normalize("NFKD", cell[:100]).casefold()
    return "".join(c for c in letters if unicodedata.category(c)[0] != "M")


def _words(plain: str) -> list[str]:
    return re.findall(r"[^\W_]+", plain)


_MEANINGS = {
    heading(word): Meaning(role, order)
    for role, words in _HEADINGS.items()
    for order, word in enumerate(words.split())
}
_FILLER_WORDS = set(map(heading, _FILLERS.split()))
_EAST_ASIAN_FILLER = re.compile("|".join(map(heading, _EAST_ASIAN_FILLERS.split())))


def meaning(cell: str, *, numbered: bool = False) -> Meaning | None:
    """`numbered` also reads `2. Name` and `Name2`, which in a row of people could be people."""
    plain = _plain(cell)
    if brackets := _BRACKETS.search(plain):
        # Some forms ask for `Name (First)` and `Name (Last)`.
        part = _MEANINGS.get(heading(brackets[1] or brackets[2] or ""))
        plain = _BRACKETS.sub("", plain)
        if part and part.role in ("first", "last") and _of_words(_words(plain)):
            return part
    if known := _MEANINGS.get("".join(_words(plain))):
        return known
    # A form in two languages gives both headings, as in `姓名 / Name`.
    halves = (_NUMBERING.sub("", plain) if numbered else plain).split("/")
    found = _joint([one for half in halves if (one := _of_words(_words(half)))])
    return found and Meaning(found.role, _ASKED + found.order)


def _of_words(words: list[str]) -> Meaning | None:
    kept = [word for word in words if word not in _FILLER_WORDS]
    for key in ("".join(words), _EAST_ASIAN_FILLER.sub("", "".join(kept))):
        if key in _MEANINGS:
            return _MEANINGS[key]
    for cut in range(1, min(len(kept), 4)):
        left, right = _MEANINGS.get("".join(kept[:cut])), _MEANINGS.get("".join(kept[cut:]))
        if left and right:
            return _joint([left, right])
    return None


def _joint(meanings: list[Meaning]) -> Meaning | None:
    """What headings mean together: `Surname, first name` is a whole name."""
    roles = {one.role for one in meanings}
    if len(roles) > 1 and roles <= NAME_ROLES:
        return Meaning("name", 0)
    return min(meanings) if len(roles) == 1 else None
