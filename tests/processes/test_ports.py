import socket

from evidesk_cli.local.stack import HOST, free_ports


def test_a_free_port_is_kept_for_its_server():
    ours = free_ports(200)
    assert len({*ours, *free_ports(200)}) == 400
    with socket.create_server((HOST, ours[0])), socket.create_connection((HOST, ours[0])) as client:
        assert client.getpeername() == (HOST, ours[0])
