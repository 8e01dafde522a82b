"""Opens Word files in LibreOffice, and prints what it makes of them. Run by the Python that has `uno`."""

import json
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(600):
        try:
            return resolver.resolve(f"uno:pipe,name={pipe};urp;StarOffice.ComponentContext")
        except NoConnectException:
            time.sleep(0.2)
    raise TimeoutError("LibreOffice did not start.")


def items(access):
    each = access.createEnumeration()
    while each.hasMoreElements():
        yield each.nextElement()


def view(desktop, dispatcher, path):
    found = {}
    for choice in "Accept", "Reject":
        document = desktop.loadComponentFromURL(
            path.as_uri(), "_blank", 0, (PropertyValue("Hidden", 0, True, 0),)
        )
        fields = [
            each
            for each in items(document.TextFields)
            if each.supportsService("com.sun.star.text.textfield.Annotation")
        ]
        found["comments"] = sorted([each.Author, each.Content] for each in fields)
        found["notes"] = document.Footnotes.Count + document.Endnotes.Count
        dispatcher.executeDispatch(
            document.CurrentController.Frame, f".uno:{choice}AllTrackedChanges", "", 0, ()
        )
        found[choice.lower()] = document.Text.String
        document.close(True)
    return found


def answer(desktop, path):
    """Replies to each comment as a writer would, and saves the file beside the first."""
    document = desktop.loadComponentFromURL(
        path.as_uri(), "_blank", 0, (PropertyValue("Hidden", 0, True, 0),)
    )
    for field in list(items(document.TextFields)):
        if field.supportsService("com.sun.star.text.textfield.Annotation") and field.Content.startswith(
            "Query"
        ):
            reply = document.createInstance("com.sun.star.text.textfield.Annotation")
            reply.Author, reply.Content = "Wes", f"Answer to {field.Content[:7]}"
            field.Anchor.Text.insertTextContent(field.Anchor.End, reply, False)
    saved = path.with_suffix(".answered.docx").as_uri()
    document.storeToURL(saved, (PropertyValue("FilterName", 0, "MS Word 2007 XML", 0),))
    document.close(True)


def main(program, *paths):
    pipe = uuid.uuid4().hex
    with tempfile.TemporaryDirectory() as profile:
        options = [f"-env:UserInstallation={Path(profile).as_uri()}", f"--accept=pipe,name={pipe};urp;"]
        with subprocess.Popen(
            [program, "--headless", "--norestore", *options], stdout=subprocess.DEVNULL
        ) as office:
            context = connect(pipe)
            desktop, dispatcher = (
                context.ServiceManager.createInstanceWithContext(f"com.sun.star.frame.{name}", context)
                for name in ("Desktop", "DispatchHelper")
            )
            try:
                print(json.dumps([view(desktop, dispatcher, Path(path)) for path in paths]))
                answer(desktop, Path(paths[-1]))
            finally:
                desktop.terminate()
                office.wait(60)


if __name__ == "__main__":
    main(*sys.argv[1:])
