//! The client against a loopback server that each test plays itself.

use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc::{self, Receiver};
use tokio::task::JoinHandle;
use tokio::time::Instant;
use tokio_client::{Config, Port, Update};

const NEVER: Duration = Duration::from_secs(3600);

fn retrying_in(millis: u64) -> Update {
    Update::RetryingIn(Duration::from_millis(millis))
}

/// Turns a hang into a failure.
async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(30), future).await.expect("nothing happened")
}

struct Client {
    inbox: Receiver<Update>,
    task: JoinHandle<()>,
}

impl Client {
    fn spawn(port: &Port, timeout: Duration) -> Self {
        let config = Config {
            server: port.address().unwrap(),
            heartbeat: Duration::from_millis(25),
            timeout,
            min_backoff: Duration::from_millis(10),
            max_backoff: Duration::from_millis(80),
        };
        let (updates, inbox) = mpsc::channel(16);
        Self { inbox, task: tokio::spawn(tokio_client::run(config, updates)) }
    }

    async fn update(&mut self) -> Update {
        soon(self.inbox.recv()).await.unwrap()
    }
}

/// The server's end of a connection.
struct Peer(Lines<BufReader<TcpStream>>);

impl Peer {
    async fn accept(listener: &TcpListener) -> Self {
        Self(BufReader::new(soon(listener.accept()).await.unwrap().0).lines())
    }

    async fn send(&mut self, bytes: &[u8]) {
        self.0.get_mut().write_all(bytes).await.unwrap();
    }

    /// Waits for a heartbeat. False if the client hangs up.
    async fn is_pinged(&mut self) -> bool {
        soon(self.0.next_line())
            .await
            .ok()
            .flatten()
            .inspect(|line| assert_eq!(line, "PING"))
            .is_some()
    }
}

#[tokio::test]
async fn backs_off_while_the_server_is_dead_and_starts_afresh_once_it_answers() {
    let port = Port::reserve().unwrap();
    let listener = port.listen().unwrap();
    let mut client = Client::spawn(&port, NEVER);
    let peer = Peer::accept(&listener).await;
    assert_eq!(client.update().await, Update::Online);

    let killed = Instant::now();
    drop((listener, peer));
    for wait in [10, 20, 40, 80, 80] {
        assert_eq!(client.update().await, retrying_in(wait));
    }
    assert!(killed.elapsed() >= Duration::from_millis(10 + 20 + 40 + 80));

    let listener = port.listen().unwrap();
    let mut peer = Peer::accept(&listener).await;
    while client.update().await != Update::Online {}
    assert!(peer.is_pinged().await);
    peer.send(b"PONG\nback\n").await;
    assert_eq!(client.update().await, Update::Line("back".into()));

    drop((listener, peer));
    assert_eq!(client.update().await, retrying_in(10));
}

#[tokio::test]
async fn answered_heartbeats_outlast_the_timeout_and_silence_closes_the_socket() {
    let timeout = Duration::from_secs(1);
    let port = Port::reserve().unwrap();
    let listener = port.listen().unwrap();
    let mut client = Client::spawn(&port, timeout);
    let mut peer = Peer::accept(&listener).await;
    assert_eq!(client.update().await, Update::Online);

    let connected = Instant::now();
    while connected.elapsed() < timeout * 2 {
        assert!(peer.is_pinged().await);
        peer.send(b"PONG\n").await;
    }
    assert!(client.inbox.is_empty());

    soon(async { while peer.is_pinged().await {} }).await;
    assert_eq!(client.update().await, retrying_in(10));
    assert_eq!(client.update().await, Update::Online);
}

#[tokio::test]
async fn a_line_that_heartbeats_interrupt_arrives_whole() {
    let port = Port::reserve().unwrap();
    let listener = port.listen().unwrap();
    let mut client = Client::spawn(&port, NEVER);
    let mut peer = Peer::accept(&listener).await;
    for piece in ["one ", "whole ", "line\n"] {
        peer.send(piece.as_bytes()).await;
        assert!(peer.is_pinged().await && peer.is_pinged().await);
    }
    assert_eq!(client.update().await, Update::Online);
    assert_eq!(client.update().await, Update::Line("one whole line".into()));
}

#[tokio::test]
async fn a_flood_of_lines_arrives_in_order_through_a_small_channel() {
    let port = Port::reserve().unwrap();
    let listener = port.listen().unwrap();
    let mut client = Client::spawn(&port, NEVER);
    let mut peer = Peer::accept(&listener).await;
    peer.send((0..2_000).map(|n| format!("{n}\n")).collect::<String>().as_bytes()).await;
    assert_eq!(client.update().await, Update::Online);
    for n in 0..2_000 {
        assert_eq!(client.update().await, Update::Line(n.to_string()));
    }
}

#[tokio::test]
async fn a_line_that_is_not_text_costs_only_a_reconnection() {
    let port = Port::reserve().unwrap();
    let listener = port.listen().unwrap();
    let mut client = Client::spawn(&port, NEVER);
    let mut peer = Peer::accept(&listener).await;
    peer.send(b"\xff\n").await;
    for expected in [Update::Online, retrying_in(10), Update::Online] {
        assert_eq!(client.update().await, expected);
    }
}

#[tokio::test]
async fn dropping_the_receiver_stops_the_client_and_closes_its_socket() {
    let port = Port::reserve().unwrap();
    let listener = port.listen().unwrap();
    let mut client = Client::spawn(&port, NEVER);
    let mut peer = Peer::accept(&listener).await;
    assert_eq!(client.update().await, Update::Online);
    drop(client.inbox);
    soon(client.task).await.unwrap();
    soon(async { while peer.is_pinged().await {} }).await;
}
