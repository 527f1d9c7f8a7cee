"""Flags that several sub-commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

Paths = Annotated[
    list[Path] | None,
    Argument(metavar="[PATH]...", help="Files, or folders to read recursively. With none, the sample."),
]
PolicyFile = Annotated[
    Path | None, Option("--policy", metavar="FILE", help="Your policy, in place of the illustrative one.")
]
Regime = Annotated[str | None, Option(metavar="NAME", help="The project type, where a source names none.")]
DateOrder = Annotated[
    Literal["mdy", "dmy"] | None,
    Option(help="How to read 03/04/2027, where a file's other dates do not say."),
]
Timezone = Annotated[
    str | None, Option(metavar="ZONE", help="Take a timestamp's date in this zone, like America/Chicago.")
]
MappingFile = Annotated[
    Path | None, Option("--mapping", metavar="FILE", help="What a table's columns and status words mean.")
]
Reader = Annotated[
    Literal["rules", "model", "auto"],
    Option(
        help="auto sends your model what the rules left partly unread; model, every hold file and letter too."
    ),
]
Output = Annotated[Path | None, Option(metavar="FILE", help="Write here, not to standard output.")]
WorkspaceFile = Annotated[
    Path | None, Option("--workspace", metavar="FILE", help="By default, the one in your data folder.")
]
By = Annotated[str, Option(metavar="NAME", help="Who is recording this.")]
Note = Annotated[str | None, Option(metavar="TEXT", help="A note to keep with the entry.")]
Payment = Annotated[str, Argument(metavar="PAYMENT", help="The invoice's or pay application's reference.")]
WhichPayee = Annotated[
    str | None, Option("--payee", metavar="NAME", help="Where the reference fits several.")
]
WhichProject = Annotated[
    str | None, Option("--project", metavar="NAME", help="Where the reference fits several.")
]
Retainage = Annotated[
    bool, Option("--retainage", help="The invoice's retainage line, and not its progress line.")
]
KnownOn = Annotated[
    str | None,
    Option(metavar="DATE", help="Use only the imports dated, and the entries made, by that day."),
]
