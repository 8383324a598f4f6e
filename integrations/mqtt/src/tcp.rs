//! The chart's `Link`: it turns packets into bytes on a socket, and bytes into events.

use std::future::pending;
use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::pin::Pin;

use bytes::{Buf, BytesMut};
use rumqttc::mqttbytes::{self, QoS, v4};
use tokio::io::Interest;
use tokio::net::TcpStream;
use tokio::sync::mpsc::UnboundedSender;

use crate::machine::{ClientEvent, Fault, Link, Packet};
use crate::message::Message;

type Event = ClientEvent<Message>;

/// No packet that a broker sends to a publisher has a longer body.
const MAX_INCOMING: usize = 2;

pub struct Tcp {
    broker: SocketAddr,
    client_id: String,
    acknowledged: UnboundedSender<Message>,
    socket: Socket,
    /// Whether the connection that gave the last event has been closed since.
    has_closed: bool,
}

enum Socket {
    Closed,
    Dialling(Pin<Box<dyn Future<Output = io::Result<TcpStream>> + Send>>),
    Open(Stream),
}

struct Stream {
    tcp: TcpStream,
    incoming: BytesMut,
    outgoing: BytesMut,
}

impl Tcp {
    pub fn new(
        broker: SocketAddr,
        client_id: String,
        acknowledged: UnboundedSender<Message>,
    ) -> Self {
        Self { broker, client_id, acknowledged, socket: Socket::Closed, has_closed: false }
    }

    /// Cancel-safe: all progress is kept in `self`.
    pub async fn next_event(&mut self) -> Event {
        self.has_closed = false;
        match &mut self.socket {
            Socket::Closed => pending().await,
            Socket::Dialling(attempt) => {
                let Ok(tcp) = attempt.await else {
                    self.socket = Socket::Closed;
                    return Event::Failed(Fault::Transport);
                };
                let (incoming, outgoing) = Default::default();
                self.socket = Socket::Open(Stream { tcp, incoming, outgoing });
                Event::Opened
            }
            Socket::Open(stream) => stream.next_event().await.unwrap_or_else(Event::Failed),
        }
    }

    /// The loop ticks before it hands an event over, and a timeout in that tick may have closed
    /// the connection that the event came from.
    pub fn is_stale(&self, event: &Event) -> bool {
        self.has_closed && !matches!(event, Event::Publish(_) | Event::Finish)
    }
}

impl Link<Message> for Tcp {
    fn open(&mut self) -> Result<(), Fault> {
        self.socket = Socket::Dialling(Box::pin(TcpStream::connect(self.broker)));
        Ok(())
    }

    fn send(&mut self, packet: Packet<&Message>) -> Result<(), Fault> {
        let Socket::Open(stream) = &mut self.socket else { return Err(Fault::Transport) };
        let packet = match packet {
            Packet::Connect { keep_alive } => v4::Packet::Connect(v4::Connect {
                keep_alive,
                clean_session: false,
                ..v4::Connect::new(&self.client_id)
            }),
            Packet::Publish { id, dup, message } => v4::Packet::Publish(v4::Publish {
                dup,
                qos: QoS::AtLeastOnce,
                retain: false,
                topic: message.topic().to_owned(),
                pkid: id,
                payload: message.payload().clone(),
            }),
            Packet::PingReq => v4::Packet::PingReq,
            Packet::Disconnect => v4::Packet::Disconnect,
        };
        // `Message::new` has checked the size.
        packet.write(&mut stream.outgoing, usize::MAX).map_err(|_| Fault::Protocol)?;
        stream.flush()
    }

    fn close(&mut self) {
        (self.socket, self.has_closed) = (Socket::Closed, true);
    }

    fn acknowledged(&mut self, message: &Message) {
        // Nobody has to listen.
        _ = self.acknowledged.send(message.clone());
    }
}

impl Stream {
    /// Writes what the socket takes at once. `next_event` writes the rest.
    fn flush(&mut self) -> Result<(), Fault> {
        while !self.outgoing.is_empty() {
            let Some(count) = progress(self.tcp.try_write(&self.outgoing))? else { break };
            self.outgoing.advance(count);
        }
        Ok(())
    }

    async fn next_event(&mut self) -> Result<Event, Fault> {
        loop {
            match v4::Packet::read(&mut self.incoming, MAX_INCOMING) {
                Ok(v4::Packet::ConnAck(ack)) => return Ok(Event::ConnAck(ack.code as u8)),
                Ok(v4::Packet::PubAck(ack)) => return Ok(Event::PubAck(ack.pkid)),
                Ok(v4::Packet::PingResp) => return Ok(Event::PingResp),
                Err(mqttbytes::Error::InsufficientBytes(_)) => {}
                Ok(_) | Err(_) => return Err(Fault::Protocol),
            }
            let mut interest = Interest::READABLE;
            if !self.outgoing.is_empty() {
                interest |= Interest::WRITABLE;
            }
            self.tcp.ready(interest).await.map_err(|_| Fault::Transport)?;
            self.flush()?;
            progress(self.tcp.try_read_buf(&mut self.incoming))?;
        }
    }
}

/// The bytes that a read or a write moved, or `None` if it would have had to wait.
fn progress(result: io::Result<usize>) -> Result<Option<usize>, Fault> {
    match result {
        Err(error) if error.kind() == ErrorKind::WouldBlock => Ok(None),
        Ok(0) | Err(_) => Err(Fault::Transport),
        Ok(count) => Ok(Some(count)),
    }
}
