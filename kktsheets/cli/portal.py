"""kktsheets portal, links, lti and review --web"""

import sys
import webbrowser
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from urllib.parse import quote

from generator.errors import InputError
from kktsheets.cli import console
from kktsheets.cli.grade import bring_up_to_date
from kktsheets.course.folder import Course, Sheet
from kktsheets.course.settings import web_address
from kktsheets.lms.lti import registration
from kktsheets.services import access
from kktsheets.services.deciding import check_group
from kktsheets.services.examining import with_candidates
from kktsheets.store.opening import open_issued
from kktsheets.store.portal import platforms
from kktsheets.system.notices import Notice
from kktsheets.web.portal.server import serve


def _log(notice: Notice) -> None:
    console.tell([Notice(f"{datetime.now():%Y-%m-%d %H:%M:%S} {notice.text}", notice.is_warning)])


def portal(folder: Path, host: str, port: int) -> None:
    course = Course.around(folder)

    def ready(address: str) -> None:
        console.say(f"Portal at {address} (Ctrl-C stops it). Its links come from: kktsheets links {folder}")
        if host not in ("127.0.0.1", "localhost", "::1"):
            console.warn("It has no TLS of its own. Let only a reverse proxy reach it.")

    serve(course.root, host, port, ready, _log)


def desk(path: Path, group: str | None, port: int) -> None:
    sheet = with_candidates(open_issued(Sheet.open(path)))
    check_group(sheet, group)
    name = sheet.records.journal.author
    guest = access.Person("tutor", name, name, groups=(group,) if group else ())

    def ready(home: str) -> None:
        address = f"{home}desk/{quote(sheet.name)}/"
        console.say(f"Desk at {address} (Ctrl-C stops it)")
        if sys.stdout.isatty():
            webbrowser.open(address)

    with suppress(KeyboardInterrupt):
        serve(sheet.course.root, "127.0.0.1", port, ready, _log, guest)
    bring_up_to_date(open_issued(Sheet.open(path)))


def links(folder: Path, revoked: Sequence[str], url: str | None) -> None:
    console.tell(access.write_links(Course.around(folder), revoked, url and web_address(url)))


def lti(
    folder: Path,
    lms: str,
    issuer: str | None,
    client: str | None,
    deployment: str,
    urls: tuple[str | None, ...],
    remove: bool,
) -> None:
    course = Course.around(folder)
    registration.own_key(course)
    if remove:
        if not platforms.remove_platform(course, (issuer or "").rstrip("/")):
            raise InputError("--remove needs the --issuer of a registered LMS")
    elif issuer and client:
        platforms.save_platform(course, registration.platform_from(lms, issuer, client, deployment, urls))
    elif issuer or client or deployment or any(urls):
        raise InputError("to register an LMS, give both --issuer and --client-id")
    else:
        _instructions(course, folder)
    for each in platforms.platforms(course):
        deployment, context = (value or "as in the first launch" for value in (each.deployment, each.context))
        console.say(f"Registered: {each.issuer}, client {each.client}, deployment {deployment}, course {context}")
        console.say(f"  {each.auth_url}\n  {each.token_url}\n  {each.keys_url}")
    for item in platforms.line_items(course):
        count = len(platforms.scores_taken(course, item))
        console.say(f"The marks of {item.sheet or 'the term'} go to {item.url}; {count} are there.")


def _instructions(course: Course, folder: Path) -> None:
    if not course.settings.url:
        console.warn(f"Set `url` in {course.root / 'course.yaml'} to the portal's public address. Until then:")
    console.say("Add an external tool to the LMS, with:")
    for name, value in registration.settings_for_lms(course.settings.url or access.LOCAL).items():
        console.say(f"  {name + ':':<20}{value}")
    console.say("If the LMS cannot fetch the keyset, give it this RSA key instead:")
    console.say(registration.own_key(course).as_pem(private=False).decode().strip())
    console.say(f"Then store what it shows: kktsheets lti {folder} --issuer https://LMS --client-id ID")
