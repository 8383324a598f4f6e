//! A `mosquitto` of the test's own, and rumqttc's client to ask what it holds.

use std::fs::{self, File};
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::Duration;

use rumqttc::{AsyncClient, Event, EventLoop, MqttOptions, Packet, QoS};
use tokio::net::{TcpSocket, TcpStream};
use tokio::time::sleep;

pub const TOPIC: &str = "readings";

pub struct Broker {
    pub address: SocketAddr,
    folder: PathBuf,
    process: Option<Child>,
    /// Bound and not listening, so that nothing else gets the port while the broker is down.
    _reservation: TcpSocket,
}

impl Broker {
    /// Starts a broker on a free port. `settings` are more lines for its configuration.
    pub async fn start(settings: &str) -> Self {
        let socket = TcpSocket::new_v4().unwrap();
        socket.set_reuseaddr(true).unwrap();
        socket.bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        let address = socket.local_addr().unwrap();
        let port = address.port();
        let name = format!("mosquitto-{}-{port}", std::process::id());
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        fs::create_dir_all(&folder).unwrap();
        // `user` keeps a broker that root starts from becoming a user who can't write the folder.
        let config = format!("listener {port} 127.0.0.1\nuser root\nlog_type all\n{settings}\n");
        fs::write(folder.join("config"), config).unwrap();

        let mut broker = Self { address, folder, process: None, _reservation: socket };
        broker.restart().await;
        broker
    }

    pub async fn restart(&mut self) {
        let log = File::create(self.folder.join("log")).unwrap();
        // Debian's folder for it is not on a user's `PATH`.
        let process = ["mosquitto", "/usr/sbin/mosquitto"].into_iter().find_map(|program| {
            let mut command = Command::new(program);
            command.args(["-c", "config"]).current_dir(&self.folder);
            command.stderr(log.try_clone().unwrap()).spawn().ok()
        });
        self.process = Some(process.expect("these tests need `mosquitto`: install it"));
        while TcpStream::connect(self.address).await.is_err() {
            let status = self.process.as_mut().unwrap().try_wait().unwrap();
            assert_eq!(status, None, "mosquitto didn't start:\n{}", self.log());
            sleep(Duration::from_millis(10)).await;
        }
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.as_ref().unwrap().id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn end(&mut self, signal: &str) {
        self.signal(signal);
        self.process.take().unwrap().wait().unwrap();
    }

    /// What the broker has logged since it last started.
    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.join("log")).unwrap()
    }

    fn connect(&self, client_id: &str) -> (AsyncClient, EventLoop) {
        let mut options = MqttOptions::new(client_id, "127.0.0.1", self.address.port());
        options.set_clean_session(false);
        let (client, mut events) = AsyncClient::new(options, 4);
        events.network_options.set_connection_timeout(60);
        (client, events)
    }

    /// Subscribes and goes away, so that the broker keeps each later message for `kept`.
    pub async fn keep_messages(&self) {
        let (client, mut events) = self.connect("witness");
        client.subscribe(TOPIC, QoS::AtLeastOnce).await.unwrap();
        while !matches!(events.poll().await.unwrap(), Event::Incoming(Packet::SubAck(_))) {}
    }

    /// mosquitto saves after it has acknowledged, but before it serves another connection.
    pub async fn wait_until_saved(&self) {
        let (_client, mut events) = self.connect("bystander");
        assert!(matches!(events.poll().await.unwrap(), Event::Incoming(Packet::ConnAck(_))));
    }

    /// The payloads that the broker has kept, in its order.
    pub async fn kept(&self) -> Vec<String> {
        let (client, mut events) = self.connect("witness");
        // An empty message queues up behind the others, and marks their end.
        client.subscribe(TOPIC, QoS::AtLeastOnce).await.unwrap();
        client.publish(TOPIC, QoS::AtLeastOnce, false, "").await.unwrap();
        let mut payloads = Vec::new();
        loop {
            if let Event::Incoming(Packet::Publish(publish)) = events.poll().await.unwrap() {
                if publish.payload.is_empty() {
                    return payloads;
                }
                payloads.push(String::from_utf8(publish.payload.into()).unwrap());
            }
        }
    }
}

impl Drop for Broker {
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take() {
            _ = process.kill();
            _ = process.wait();
        }
        _ = fs::remove_dir_all(&self.folder);
    }
}
