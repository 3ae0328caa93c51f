"""Real processes over real DDS, and a node that watches and commands them."""

import os
import signal
import subprocess
import sys
import time
import uuid
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Thread

import rclpy
from ament_index_python import PackageNotFoundError, get_package_prefix
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter
from std_srvs.srv import Trigger

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = "zmptrack_ros"
PATIENCE = float(os.environ.get("ZMPTRACK_PATIENCE", 240))  # s; enough for a cold compile on a loaded machine
os.environ.setdefault("ROS_DOMAIN_ID", "42")
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"


@cache
def _scratch():
    return TemporaryDirectory(prefix="zmptrack_")


@cache
def environment():
    """One in which the package is installed: this one, or else that of a fresh `colcon build`."""
    folder = _scratch().name
    variables = {**os.environ, "ROS_LOG_DIR": folder}
    try:
        get_package_prefix(PACKAGE)
    except PackageNotFoundError:
        subprocess.run([sys.executable, "-m", "colcon", "build", "--paths", ROOT], cwd=folder, check=True)
        script = ["bash", "-c", "source install/local_setup.bash && env -0"]
        listed = subprocess.run(script, cwd=folder, env=variables, capture_output=True, text=True, check=True)
        variables = dict(entry.split("=", 1) for entry in listed.stdout.split("\0") if entry)
    # Compiled kernels are cached by their source's path, so the installed copy would compile them all again.
    return variables | {"PYTHONPATH": os.pathsep.join([str(ROOT), variables["PYTHONPATH"]])}


class Process:
    def __init__(self, *command):
        self._log = TemporaryFile("a+")  # noqa: SIM115
        self.popen = subprocess.Popen(
            command, env=environment(), stdout=self._log, stderr=subprocess.STDOUT, start_new_session=True
        )

    @property
    def output(self):
        return os.pread(self._log.fileno(), 10**7, 0).decode(errors="replace")

    def interrupt(self):
        """As Ctrl-C does: SIGINT to the whole group. Returns the exit code."""
        if self.popen.poll() is None:
            os.killpg(self.popen.pid, signal.SIGINT)
        try:
            return self.popen.wait(60)
        except subprocess.TimeoutExpired:
            os.killpg(self.popen.pid, signal.SIGKILL)
            raise


class Stack:
    """A namespace of its own, unless given one. Leaving its `with` block ends all that it started."""

    def __init__(self, namespace=None):
        self.namespace = f"test_{uuid.uuid4().hex[:8]}" if namespace is None else namespace
        self.processes, self.statuses, self._context = [], {}, rclpy.Context()
        self._context.init()
        self.node = rclpy.create_node("probe", namespace=self.namespace, context=self._context)
        self.node.create_subscription(DiagnosticArray, "diagnostics", self._on_diagnostics, 100)
        self._executor, self._open = SingleThreadedExecutor(context=self._context), True
        self._executor.add_node(self.node)
        self._thread = Thread(target=self._spin, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.processes:
            process.interrupt()
        self._open = False
        self._thread.join()
        self.node.destroy_node()
        self._context.shutdown()

    def launch(self, file, **arguments):
        arguments = {"rviz": False, **({"namespace": self.namespace} if self.namespace else {}), **arguments}
        return self.start("ros2", "launch", PACKAGE, file, *(f"{name}:={value}" for name, value in arguments.items()))

    def run(self, executable, *remappings, **parameters):
        """One node, with no `ros2 run` between it and a signal."""
        prefixes = environment()["AMENT_PREFIX_PATH"].split(os.pathsep)
        program = next(path for prefix in prefixes if (path := Path(prefix, "lib", PACKAGE, executable)).exists())
        options = [word for rule in (f"__ns:=/{self.namespace}", *remappings) for word in ("-r", rule)]
        options += [word for name, value in parameters.items() for word in ("-p", f"{name}:={value}")]
        return self.start(program, "--ros-args", *options)

    def start(self, *command):
        self.processes.append(Process(*command))
        return self.processes[-1]

    def listen(self, kind, topic, qos=2000, **options):
        """A list that grows by each message."""
        messages = []
        self.node.create_subscription(kind, topic, messages.append, qos, **options)
        return messages

    def wait(self, condition, patience=PATIENCE):
        deadline = time.monotonic() + patience
        while not condition():
            output = "\n".join(process.output for process in self.processes)
            assert "Traceback" not in output, output
            assert time.monotonic() < deadline, (
                f"timed out with { {node: self.status(node) for node in self.statuses} }\n{output}"
            )
            time.sleep(0.02)

    def status(self, node):
        """The text of a node's latest diagnostics."""
        return self.statuses[node].message if node in self.statuses else ""

    def value(self, node, key):
        return next(float(pair.value) for pair in self.statuses[node].values if pair.key == key)

    def wait_for(self, node, text):
        """Until a node's diagnostics say this afresh."""
        self.statuses.pop(node, None)
        self.wait(lambda: text in self.status(node))

    def call(self, service, kind=Trigger, **fields):
        known = (client for client in self.node.clients if client.srv_name == service)
        client = next(known, None) or self.node.create_client(kind, service)
        self.wait(client.service_is_ready)
        answer = client.call_async(kind.Request(**fields))
        self.wait(answer.done)
        return answer.result()

    def set(self, node, name, value):
        parameters = [Parameter(name, value=value).to_parameter_msg()]
        return self.call(f"{node}/set_parameters", SetParameters, parameters=parameters).results[0]

    def _on_diagnostics(self, message):
        self.statuses.update({status.name.rpartition("/")[2]: status for status in message.status})

    def _spin(self):
        while self._open:
            self._executor.spin_once(0.05)
