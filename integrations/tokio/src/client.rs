//! The client's chart, and what it runs on.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::time::Duration;

use fsm_runtime::fsm;
use tokio::io::{AsyncWriteExt, BufReader, Lines};
use tokio::net::TcpStream;
use tokio::sync::mpsc::{Sender, error::SendError};

pub type Socket = Lines<BufReader<TcpStream>>;
type Attempt = Pin<Box<dyn Future<Output = io::Result<TcpStream>> + Send>>;

#[derive(Clone, Copy, Debug)]
pub struct Config {
    pub server: SocketAddr,
    pub heartbeat: Duration,
    /// How long the server may take to accept, or go without answering a heartbeat.
    pub timeout: Duration,
    /// The first wait before a retry. It doubles with each failure in a row.
    pub min_backoff: Duration,
    pub max_backoff: Duration,
}

/// What the client tells the rest of the program.
#[derive(Debug, PartialEq, Eq)]
pub enum Update {
    Online,
    Line(String),
    RetryingIn(Duration),
}

fsm! {
    /// Follows a server's feed of lines, and reconnects whenever it breaks.
    pub async machine Client(config: Config) {
        context updates: Sender<Update>;
        events { Connected(Socket), Pong, Line(String), Lost }
        error: SendError<Update>;

        let backoff: Duration = config.min_backoff;

        // Up here, a line that comes together with the timeout is still passed on.
        on Line(line) do updates.send(Update::Line(line)).await?;

        state Connecting {
            pub let attempt: Attempt = Box::pin(TcpStream::connect(config.server));

            on Connected(socket) => Online(socket);
            on Lost => Waiting;
            after config.timeout => Waiting;
        }
        state Online(pub socket: Socket) {
            entry { updates.send(Update::Online).await? }

            on Lost => Waiting;
            every config.heartbeat do {
                if socket.get_mut().write_all(b"PING\n").await.is_err() {
                    raise!(Lost);
                }
            }

            /// Entered afresh at each answer, which restarts the timeout but not the heartbeat.
            state Listening {
                on Pong => Listening do *backoff = config.min_backoff;
                after config.timeout => Waiting;
            }
        }
        state Waiting {
            entry { updates.send(Update::RetryingIn(*backoff)).await? }

            after *backoff => Connecting do *backoff = config.max_backoff.min(*backoff * 2);
        }
    }
}
