from itertools import count

SECRET = "s3cret-of-the-client"
_stamps = count(100_000)


def calendar(events):
    """From each event's start to its title. Every download has new stamps."""
    entries = (
        f"BEGIN:VEVENT\r\nDTSTAMP:20270101T{next(_stamps)}Z\r\nDTSTART:{start}\r\nSUMMARY:{title}\r\n"
        f"DESCRIPTION:Bring notes\\, on\r\n  {title}\r\nEND:VEVENT\r\n"
        for start, title in events.items()
    )
    return f"BEGIN:VCALENDAR\r\n{''.join(entries)}END:VCALENDAR\r\n"
