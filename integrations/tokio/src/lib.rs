//! A reconnecting TCP client, as an `async machine` on tokio.

mod client;
mod port;
mod timer;

use std::future::pending;
use std::time::Duration;

use fsm_runtime::{EventLoop, Wake};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::sync::mpsc::{Sender, error::SendError};
use tokio::time::Instant;

use client::{Client, ClientEvent};
pub use client::{Config, Update};
pub use port::Port;
use timer::TokioTimer;

/// Runs the client until `updates` has no receiver.
pub async fn run(config: Config, updates: Sender<Update>) {
    tokio::select! {
        // Its only error is that the receiver has gone.
        _ = drive(config, updates.clone()) => {}
        () = updates.closed() => {}
    }
}

async fn drive(config: Config, mut updates: Sender<Update>) -> Result<(), SendError<Update>> {
    let mut client = Client::start(config, &mut updates).await?;
    let mut events = EventLoop::new(TokioTimer(Instant::now()), Duration::from_millis(20));
    while let Some(wake) = events.next(&mut client, next_event).await {
        match wake {
            Wake::Tick(dt) => client.tick(dt, &mut updates).await?,
            Wake::Event(event) => client.step(event, &mut updates).await?,
        };
    }
    Ok(())
}

/// Waits on whatever the active state owns. Progress is kept there too, so dropping this loses nothing.
async fn next_event(client: &mut Client) -> Option<ClientEvent> {
    Some(if let Some(attempt) = client.attempt_mut() {
        match attempt.await {
            Ok(stream) => ClientEvent::Connected(BufReader::new(stream).lines()),
            Err(_) => ClientEvent::Lost,
        }
    } else if let Some(socket) = client.socket_mut() {
        match socket.next_line().await {
            Ok(Some(line)) if line == "PONG" => ClientEvent::Pong,
            Ok(Some(line)) => ClientEvent::Line(line),
            Ok(None) | Err(_) => ClientEvent::Lost,
        }
    } else {
        pending().await
    })
}
