"""A session that speaks Streamlit's protocol without a browser, so that many fit on two cores."""

import time
from urllib.parse import urlencode

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect


class Visitor:
    def __init__(self, url, **headers):
        stream = f"ws{url.removeprefix('http')}/_stcore/stream"
        self._connection = connect(
            stream,
            subprotocols=["streamlit"],
            additional_headers=headers,
            max_size=None,
            proxy=None,
            open_timeout=60,
        )
        self.elements = []  # of the page as last drawn

    def __enter__(self):
        self._socket = self._connection.__enter__()
        return self

    def __exit__(self, *error):
        self._connection.__exit__(*error)

    def open(self, page, **params):
        """Ask for a page. Returns the seconds until all of it has come."""
        self._asked = BackMsg()
        self._asked.rerun_script.page_name = "" if page == "annotate" else page
        self._asked.rerun_script.query_string = urlencode(params)
        return self._draw(self._asked)

    def submit(self, text, button):
        """Type into the page's text area and press a button."""
        message = BackMsg()
        message.CopyFrom(self._asked)
        states = message.rerun_script.widget_states.widgets
        states.add(id=self.find("text_area")[0].id, string_value=text)
        [pressed] = [one for one in self.find("button") if one.label == button]
        states.add(id=pressed.id, trigger_value=True)
        return self._draw(message)

    def find(self, kind):
        return [getattr(one, kind) for one in self.elements if one.WhichOneof("type") == kind]

    def errors(self):
        alerts = [alert.body for alert in self.find("alert") if alert.format == Alert.ERROR]
        return alerts + [error.message for error in self.find("exception")]

    def _draw(self, message):
        start = time.perf_counter()
        self._socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(self._socket.recv(timeout=120))
            if reply.HasField("new_session"):
                self.elements = []
            elif reply.delta.HasField("new_element"):
                self.elements.append(reply.delta.new_element)
            elif (
                reply.HasField("script_finished")
                and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            ):
                return time.perf_counter() - start
