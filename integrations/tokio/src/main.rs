//! Runs the client against a loopback server that is killed and comes back.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use tokio::time::sleep;
use tokio_client::{Config, Port};

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    let port = Port::reserve()?;
    let config = Config {
        server: port.address()?,
        heartbeat: Duration::from_millis(200),
        timeout: Duration::from_secs(1),
        min_backoff: Duration::from_millis(100),
        max_backoff: Duration::from_millis(400),
    };
    let (updates, mut inbox) = mpsc::channel(16);
    tokio::spawn(tokio_client::run(config, updates));
    tokio::spawn(async move {
        while let Some(update) = inbox.recv().await {
            println!("client: {update:?}");
        }
    });

    for _ in 0..2 {
        println!("server: up");
        let server = tokio::spawn(serve(port.listen()?));
        sleep(Duration::from_secs(1)).await;
        println!("server: killed");
        server.abort();
        sleep(Duration::from_secs(1)).await;
    }
    Ok(())
}

async fn serve(listener: TcpListener) -> io::Result<()> {
    let mut client = BufReader::new(listener.accept().await?.0).lines();
    client.get_mut().write_all(b"hello\n").await?;
    while client.next_line().await?.is_some() {
        client.get_mut().write_all(b"PONG\n").await?;
    }
    Ok(())
}
