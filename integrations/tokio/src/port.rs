//! A loopback port for the demo and the tests to serve on, and to stop serving on.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use tokio::net::{TcpListener, TcpSocket};

/// Keeps a free port from other programs, and refuses connections while nothing listens on it.
pub struct Port(TcpSocket);

impl Port {
    pub fn reserve() -> io::Result<Self> {
        bind((Ipv4Addr::LOCALHOST, 0).into()).map(Self)
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    pub fn listen(&self) -> io::Result<TcpListener> {
        bind(self.address()?)?.listen(1)
    }
}

fn bind(address: SocketAddr) -> io::Result<TcpSocket> {
    let socket = TcpSocket::new_v4()?;
    socket.set_reuseaddr(true)?;
    #[cfg(unix)]
    socket.set_reuseport(true)?;
    socket.bind(address)?;
    Ok(socket)
}
