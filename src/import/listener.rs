//! The little HTTP server that Competitive Companion posts problems to.
//!
//! The extension waits half a second and never retries, so each request is answered by a thread of
//! its own, before any work is done. Any web page can post here too, and is told apart by `Origin`.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, Shutdown, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::Task;
use crate::cancel::Cancel;
use crate::text;

const MOST_CONNECTIONS: usize = 64;
/// Browsers send along every cookie of `localhost`.
const LARGEST_HEAD: usize = 64 << 10;
/// For a whole request, however it is dripped.
const PATIENCE: Duration = Duration::from_secs(5);
const EXTENSION_SCHEMES: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

pub enum Delivery {
    Task(Box<Task>),
    /// Why a request was turned away.
    Refused(String),
}

pub struct Listener {
    pub port: u16,
    deliveries: Receiver<Delivery>,
}

impl Listener {
    /// The extension posts to all of these. Those of cph and CP Editor come last, to leave them free.
    pub const KNOWN_PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];

    /// Listens on loopback, at the first of `ports` that is free.
    pub fn open(ports: &[u16]) -> Result<Self> {
        for &port in ports {
            let sockets = match bind(port) {
                Err(error) if error.kind() == ErrorKind::AddrInUse => continue,
                bound => bound.with_context(|| format!("cannot listen on port {port}"))?,
            };
            let port = sockets[0].local_addr()?.port();
            let (sender, deliveries) = mpsc::sync_channel(MOST_CONNECTIONS);
            for socket in sockets {
                let sender = sender.clone();
                thread::spawn(move || accept(&socket, sender));
            }
            return Ok(Self { port, deliveries });
        }
        let ports: Vec<_> = ports.iter().map(u16::to_string).collect();
        bail!(
            "every port is taken ({}): choose one with --port, and add it to the custom ports \
             in the extension's options",
            ports.join(", ")
        )
    }

    /// Waits for the next request. `None` means that the work is cancelled.
    pub fn next(&self, cancel: &Cancel) -> Option<Delivery> {
        const GLANCE: Duration = Duration::from_millis(100);
        while !cancel.is_raised() {
            if let Ok(delivery) = self.deliveries.recv_timeout(GLANCE) {
                return Some(delivery);
            }
        }
        None
    }
}

/// A browser may take `localhost` for either address, so the port must be ours on both.
fn bind(port: u16) -> io::Result<Vec<TcpListener>> {
    let v4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    match TcpListener::bind((Ipv6Addr::LOCALHOST, v4.local_addr()?.port())) {
        Ok(v6) => Ok(vec![v4, v6]),
        Err(error) if error.kind() == ErrorKind::AddrInUse && port != 0 => Err(error),
        Err(_) => Ok(vec![v4]),
    }
}

fn accept(socket: &TcpListener, sender: SyncSender<Delivery>) {
    // Each connection's thread holds a share, so the count of shares is the count of threads.
    let sender = Arc::new(sender);
    for stream in socket.incoming() {
        match stream {
            Ok(stream) if Arc::strong_count(&sender) <= MOST_CONNECTIONS => {
                let sender = Arc::clone(&sender);
                _ = thread::Builder::new().spawn(move || serve(stream, &sender));
            }
            Ok(_) => {}
            // Out of descriptors, most likely. Connections that end will free some.
            Err(_) => thread::sleep(Duration::from_millis(50)),
        }
    }
}

fn serve(stream: TcpStream, sender: &SyncSender<Delivery>) {
    let deadline = Instant::now() + PATIENCE;
    let mut client = Client { stream, deadline };
    let (status, delivery) = match client.read_task() {
        Ok(task) => ("200 OK", Delivery::Task(Box::new(task))),
        Err(Failure::Refused(status, why)) => (status, Delivery::Refused(why)),
        Err(Failure::Gone(_)) => return,
    };
    let head = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    _ = client.stream.write_all(head.as_bytes());
    _ = client.stream.shutdown(Shutdown::Write);
    _ = sender.send(delivery);
    // Closing with input unread resets the connection, which may lose the answer.
    _ = io::copy(&mut client.take(2 * Task::LARGEST.0), &mut io::sink());
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    /// The status line, and the reason for the user.
    #[error("{1}")]
    Refused(&'static str, String),
    #[error(transparent)]
    Gone(#[from] io::Error),
}

fn refuse<T>(status: &'static str, why: impl ToString) -> Result<T, Failure> {
    Err(Failure::Refused(status, why.to_string()))
}

struct Client {
    stream: TcpStream,
    deadline: Instant,
}

impl Read for Client {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is an error, which ends the request.
        let left = self.deadline.saturating_duration_since(Instant::now());
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

impl Client {
    fn read_task(&mut self) -> Result<Task, Failure> {
        let mut received = Vec::new();
        let (head_length, body_length) = loop {
            let mut chunk = [0; 8192];
            match self.read(&mut chunk)? {
                0 => return Err(io::Error::from(ErrorKind::UnexpectedEof).into()),
                length => received.extend(&chunk[..length]),
            }
            let mut headers = [httparse::EMPTY_HEADER; 100];
            let mut request = httparse::Request::new(&mut headers);
            match request.parse(&received) {
                Ok(httparse::Status::Complete(length)) => break (length, self.admit(&request)?),
                Ok(httparse::Status::Partial) if received.len() <= LARGEST_HEAD => {}
                _ => return refuse("400 Bad Request", "it is not HTTP, or its head is too long"),
            }
        };
        let mut body = vec![0; body_length];
        (&received[head_length..])
            .chain(self)
            .read_exact(&mut body)?;
        let json = String::from_utf8_lossy(body.strip_prefix(text::UTF8_BOM).unwrap_or(&body));
        // To CHelper's port, the extension sends this line first.
        Task::parse(json.strip_prefix("json\n").unwrap_or(&json))
            .or_else(|error| refuse("400 Bad Request", format!("{error:#}")))
    }

    /// Returns the length of the body, if it is one that we take.
    fn admit(&mut self, request: &httparse::Request) -> Result<usize, Failure> {
        let values = |name: &'static str| {
            let headers = request.headers.iter();
            let named = headers.filter(move |header| header.name.eq_ignore_ascii_case(name));
            named.map(|header| String::from_utf8_lossy(header.value))
        };
        let is_extension = |origin: &str| EXTENSION_SCHEMES.iter().any(|it| origin.starts_with(it));
        if let Some(origin) = values("Origin").find(|origin| !is_extension(origin)) {
            let origin = text::clipped(&origin, 80);
            return refuse("403 Forbidden", format!("a web page sent it ({origin})"));
        }
        if request.method != Some("POST") {
            return refuse("405 Method Not Allowed", "it is not a POST");
        }
        let length = values("Content-Length").next();
        let Some(length) = length.and_then(|text| text.trim().parse::<u64>().ok()) else {
            return refuse("411 Length Required", "it does not give its length");
        };
        if length > Task::LARGEST.0 {
            let why = format!("it is over {}, the limit", Task::LARGEST);
            return refuse("413 Content Too Large", why);
        }
        if values("Expect").any(|value| value.eq_ignore_ascii_case("100-continue")) {
            self.stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n")?;
        }
        Ok(length as usize)
    }
}
