//! Serves the page, to this computer only.

use std::cell::RefCell;
use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::rc::Rc;

use http_body_util::{BodyExt, Full, Limited};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::TokioIo;

use super::requests;
use super::source::Source;
use crate::page::Page;
use crate::report::Failure;

const MOST_BYTES: usize = 64 << 20;
const TEXT: &str = "text/plain; charset=utf-8";
const JSON: &str = "application/json";
const POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
    img-src data:; connect-src 'self'; frame-ancestors 'none'";

pub struct Server {
    listener: TcpListener,
    pub address: String,
}

impl Server {
    pub fn bind(port: u16) -> Result<Self, Failure> {
        let bind = || {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
            listener.set_nonblocking(true)?;
            Ok(Self { address: format!("http://{}/", listener.local_addr()?), listener })
        };
        bind().map_err(|error: io::Error| {
            let message = format!("could not listen on port {port}: {error}");
            Failure::with_help(message, "choose another `--port`, or leave it out")
        })
    }

    /// A chart's tokens can't leave their thread, so all connections share this one.
    pub fn run(self, source: Source) -> Result<(), Failure> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build();
        let served = runtime.and_then(|runtime| {
            tokio::task::LocalSet::new().block_on(&runtime, accept(self.listener, source))
        });
        served.map_err(|error| Failure::new(format!("the server has stopped: {error}")))
    }
}

async fn accept(listener: TcpListener, source: Source) -> io::Result<()> {
    let listener = tokio::net::TcpListener::from_std(listener)?;
    let source = Rc::new(RefCell::new(source));
    loop {
        let stream = match listener.accept().await {
            Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => continue,
            accepted => accepted?.0,
        };
        let source = source.clone();
        let service = service_fn(move |request| {
            let source = source.clone();
            async move { Ok::<_, Infallible>(respond(request, &source).await) }
        });
        // A connection that breaks concerns only its own client.
        tokio::task::spawn_local(
            http1::Builder::new().serve_connection(TokioIo::new(stream), service),
        );
    }
}

async fn respond(request: Request<Incoming>, source: &RefCell<Source>) -> Response<Full<Bytes>> {
    let (head, body) = request.into_parts();
    let header = |name: HeaderName| head.headers.get(name).map(|it| it.to_str().unwrap_or(""));
    if !is_from_own_page(header(header::HOST), header(header::ORIGIN)) {
        return reply(StatusCode::FORBIDDEN, TEXT, "open the address that `cargo fsm sim` printed");
    }
    let path = head.uri.path();
    if head.method == Method::GET && path == "/" {
        let page = Page {
            purpose: "simulator",
            style: include_str!("page.css"),
            html: include_str!("page.html"),
            script: concat!(include_str!("panel.js"), include_str!("page.js")),
        };
        return reply(StatusCode::OK, "text/html; charset=utf-8", page.write());
    }
    let Some(handler) = requests::handler(path).filter(|_| head.method == Method::POST) else {
        return reply(StatusCode::NOT_FOUND, TEXT, "the simulator serves only its page, at /");
    };
    // No other site can send this type without asking first.
    if header(header::CONTENT_TYPE) != Some(JSON) {
        return reply(StatusCode::UNSUPPORTED_MEDIA_TYPE, TEXT, "expected JSON");
    }
    let Ok(body) = Limited::new(body, MOST_BYTES).collect().await else {
        let message = format!("the simulator takes at most {} MB at once", MOST_BYTES >> 20);
        return reply(StatusCode::PAYLOAD_TOO_LARGE, TEXT, message);
    };
    match handler(&mut source.borrow_mut(), &body.to_bytes()) {
        Ok(answer) => reply(StatusCode::OK, JSON, answer.to_string()),
        Err(message) => reply(StatusCode::BAD_REQUEST, TEXT, message),
    }
}

/// Another site can point a name of its own at 127.0.0.1, but `Host` then has that name. Any port
/// will do, since a tunnel may change it.
fn is_from_own_page(host: Option<&str>, origin: Option<&str>) -> bool {
    let Some(host) = host else { return false };
    let is_local = |it: Authority| {
        ["127.0.0.1", "localhost"].iter().any(|name| it.host().eq_ignore_ascii_case(name))
    };
    host.parse().is_ok_and(is_local)
        && origin.is_none_or(|it| it.strip_prefix("http://") == Some(host))
}

fn reply(status: StatusCode, kind: &'static str, body: impl Into<Bytes>) -> Response<Full<Bytes>> {
    let mut response = Response::new(Full::new(body.into()));
    *response.status_mut() = status;
    for (name, value) in [
        (header::CONTENT_TYPE, kind),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
