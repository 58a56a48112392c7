"""Taking in a bot's program, and choosing which version the site plays."""

import hashlib
from datetime import timedelta
from pathlib import PureWindowsPath

from django.conf import settings
from django.db import transaction
from django.db.models import F, Sum
from django.db.models.functions import Greatest
from django.template.defaultfilters import filesizeformat
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from games.models import Variant
from hosting.faults import BadSource
from hosting.models import LogPart, Submission, Upload
from hosting.queries import contests
from hosting.queries.contests import Contest
from hosting.queries.rights import looks_after
from hosting.services.availability import require_hosting
from hosting.sources.source import read_source
from players import presence
from players.models import Player
from web import time
from web.jobs import enqueue
from web.refusals import Refusal, bad_field

# One person's uploads that may wait for their check at once.
MOST_WAITING = 5
# Each game has a process of its own, so a hosted bot can take several scheduled ones at once.
GAMES_AT_ONCE = 8
_NAME_LENGTH = 200


def submit(
    actor: Player,
    player: Player,
    filename: str,
    content: bytes,
    *,
    protocol: str = "",
    event: str = "",
    variant: Variant | None = None,
    late: bool | None = None,
    record_refused: bool = False,
) -> Submission:
    """Store a program and ask for its check. Sending the bot's newest again changes nothing.

    Without `event` it is for the hosted event that the bot is entered in, if there is one. `late`
    is a course system's word, which the caller vouches for. With `record_refused`, a file that is
    no program is stored as a failed submission and not refused.
    """
    contest = contest_for(actor, player, event)
    require_hosting()
    if len(content) > settings.MAX_SUBMISSION_BYTES:
        most = filesizeformat(settings.MAX_SUBMISSION_BYTES)
        detail = _("A submission may have at most {size}.").format(size=most)
        raise Refusal(413, "too_large", detail, field="file")
    new = Submission(
        player=player,
        upload_id=hashlib.sha256(content).hexdigest(),
        filename=_plain_name(filename),
        uploaded_by=actor,
        event=contest.id if contest else "",
        event_only=not looks_after(actor, player),
        marked_late=late,
        variant=variant or (contest.variant if contest else None),
    )
    # A log is stored, and others read it, so it is never in the uploader's language.
    language = settings.LANGUAGE_CODE if record_refused else translation.get_language()
    try:
        with translation.override(language):
            source = read_source(new.filename, content, protocol)
        new.protocol, new.language = source.protocol, source.language.key
    except BadSource as error:
        if not record_refused:
            raise bad_field("file", str(error)) from None
        new.status, new.log = Submission.Status.FAILED, str(error)
    return _store(new, content)


def contest_for(actor: Player, player: Player, event: str = "") -> Contest | None:
    """The event that an upload would be for. Refuses an actor who may not upload for this bot."""
    if actor.kind != Player.Kind.HUMAN:
        raise Refusal(403, "humans_only", "A bot's token cannot upload. Use its owner's.")
    if player.kind != Player.Kind.BOT:
        raise bad_field("player", f"{player.name} is not a bot. Create a bot, and name that.")
    entered = [each for each in contests.events.contests_of(player) if event in ("", each.id)]
    if not looks_after(actor, player):
        entered = [each for each in entered if contests.events.manages(actor, each.id)]
        if not entered:
            raise Refusal(403, "not_yours", f"You neither own nor look after {player.name}.")
        if all(each.over for each in entered):
            raise Refusal(409, "tournament_over", "That event is over.")
    contest = next((each for each in entered if not each.over), None)
    if event and entered and contest is None:
        raise Refusal(409, "tournament_over", _("That event is over."), field="tournament")
    if event and contest is None:
        detail = _("{name} is not entered in a hosted event of that id. Enter it first.")
        raise Refusal(403, "not_entered", detail.format(name=player.name), field="tournament")
    if contest is None and not (actor.is_organiser or settings.HOSTING == "everyone"):
        detail = _("This site hosts a bot only once it is entered in a hosted event.")
        raise Refusal(403, "hosting_not_allowed", detail)
    return contest


def _plain_name(filename: str) -> str:
    """Without folders or control characters. A long one keeps its end, which names the language."""
    name = "".join(filter(str.isprintable, PureWindowsPath(filename).name))
    return name[-_NAME_LENGTH:]


@transaction.atomic
def _store(new: Submission, content: bytes) -> Submission:
    if not hold(new.player_id):
        raise Refusal(404, "unknown_player", _("That bot is closed or suspended."))
    newest = new.player.submissions.order_by("-number").first()
    if newest and _repeats(new, newest):
        return newest
    if not new.uploaded_by.is_organiser:
        _check_allowance(new.uploaded_by, len(content))
    upload = Upload(new.upload_id, len(content), content)
    Upload.objects.bulk_create([upload], ignore_conflicts=True)
    new.number = newest.number + 1 if newest else 1
    new.version = f"v{new.number}-{new.sha256[:7]}"
    new.save(force_insert=True)
    enqueue("hosting.tasks.checking.check_submissions", new.pk)
    return new


def _repeats(new: Submission, old: Submission) -> bool:
    """A program that failed its check is checked again, as the site may have been at fault."""
    same = ("upload_id", "filename", "protocol", "event", "event_only", "marked_late", "variant_id")
    worth_a_check = old.status == Submission.Status.FAILED and new.status != old.status
    # The owner may have stopped the hosting since, and now asks for it again.
    stopped = old.status == Submission.Status.READY and not (
        old.event_only or Player.objects.filter(pk=old.player_id, hosted_version=old.version)
    )
    return all(getattr(new, f) == getattr(old, f) for f in same) and not (worth_a_check or stopped)


def _check_allowance(person: Player, size: int) -> None:
    theirs = Submission.objects.filter(uploaded_by=person)
    if theirs.filter(status=Submission.Status.CHECKING).count() >= MOST_WAITING:
        detail = ngettext(
            "{count} of your uploads is still being checked. Wait for it.",
            "{count} of your uploads are still being checked. Wait for one of them.",
            MOST_WAITING,
        ).format(count=MOST_WAITING)
        raise Refusal(429, "too_many_submissions", detail, retry_after=10)
    hour_ago = time.now() - timedelta(hours=1)
    recent = theirs.filter(created_at__gt=hour_ago).order_by("-created_at")
    for oldest in recent[settings.SUBMISSIONS_PER_HOUR - 1 :][:1]:
        detail = ngettext(
            "You may upload {count} time an hour. Try it offline.",
            "You may upload {count} times an hour. Try it offline.",
            settings.SUBMISSIONS_PER_HOUR,
        ).format(count=settings.SUBMISSIONS_PER_HOUR)
        wait = (oldest.created_at - hour_ago).seconds + 1
        raise Refusal(429, "too_many_submissions", detail, retry_after=wait)
    stored = Upload.objects.filter(pk__in=theirs.values("upload")).aggregate(n=Sum("size"))["n"]
    if (stored or 0) + size > settings.SUBMISSION_QUOTA_BYTES:
        most = filesizeformat(settings.SUBMISSION_QUOTA_BYTES)
        detail = _("Your uploads may take {size} in all. Close a bot to free what it uses.")
        raise Refusal(409, "quota_exceeded", detail.format(size=most))


def hold(player_id: int) -> bool:
    """Hold an open account's row until the transaction ends. An update does so on any database."""
    return bool(Player.objects.filter(pk=player_id, is_active=True).update(version=F("version")))


def adopt(submission: Submission) -> None:
    """Have the site play a ready submission, unless a later one has passed its check first."""
    later = Submission.objects.filter(
        player=submission.player_id,
        number__gt=submission.number,
        status=Submission.Status.READY,
        event_only=False,
    )
    if not (submission.event_only or later.exists()):
        Player.objects.filter(pk=submission.player_id).update(
            hosted_version=submission.version,
            version=submission.version,
            present_until_ms=presence.ALWAYS_MS,
            procedures=True,
            max_games=Greatest("max_games", GAMES_AT_ONCE),
        )


def stop_hosting(actor: Player, bot: Player) -> None:
    """Give the bot's moves back to its token. Running games and hosted events play on."""
    if not looks_after(actor, bot):
        raise Refusal(403, "not_yours", f"You neither own nor look after {bot.name}.")
    hosted = Player.objects.filter(pk=bot.pk).exclude(hosted_version="")
    hosted.update(hosted_version="", version="", present_until_ms=0, procedures=False, max_games=1)


def forget_player(bot: Player) -> None:
    """For a closed account: delete its code and logs. Its games keep only a version's name."""
    LogPart.objects.filter(player=bot).delete()
    hashes = list(bot.submissions.values_list("upload", flat=True))
    bot.submissions.all().delete()
    Upload.objects.filter(pk__in=hashes, submissions=None).only("pk").delete()
