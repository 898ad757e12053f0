"""OSC as other people's code makes it."""

import socket
import struct

from pythonosc.osc_message_builder import build_msg


def message(address, *arguments):
    return build_msg(address, list(arguments)).dgram


def bundle(*packets):
    return b"#bundle\0" + struct.pack(">Q", 1) + b"".join(sized(packet) for packet in packets)


def sized(packet):
    return struct.pack(">I", len(packet)) + packet


def send_udp(port, *packets, sender="127.0.0.1"):
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp:
        udp.bind((sender, 0))
        for packet in packets:
            udp.sendto(packet, ("127.0.0.1", port))
