"""A node's status, on `diagnostics` and, when it changes, in the log."""

from collections.abc import Iterable, Mapping

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR
REPORT_PERIOD = 0.5  # s


class Reporter:
    def __init__(self, node: Node) -> None:
        self._node, self._last = node, ""
        self._publisher = node.create_publisher(DiagnosticArray, "diagnostics", 10)

    def publish(self, level: bytes, text: str, values: Mapping[str, object] | None = None) -> None:
        if text != self._last:
            self._last = text
            # Each severity needs a line of its own: rclpy ties one to its call site.
            if level == OK:
                self._node.get_logger().info(text)
            elif level == WARN:
                self._node.get_logger().warning(text)
            else:
                self._node.get_logger().error(text)
        pairs = [
            KeyValue(key=key, value=f"{value:.6g}" if isinstance(value, float) else str(value))
            for key, value in (values or {}).items()
        ]
        name = self._node.get_fully_qualified_name().lstrip("/")
        status = DiagnosticStatus(level=level, name=name, message=text, hardware_id="zmptrack", values=pairs)
        message = DiagnosticArray(status=[status])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(message)

    def publish_first(self, states: Iterable[tuple[object, bytes, str]], values: Mapping[str, object]) -> None:
        """Each state is a condition, a level and a text. The first whose condition holds is published."""
        self.publish(*next((level, text) for holds, level, text in states if holds), values)
