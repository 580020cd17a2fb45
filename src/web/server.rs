//! Serves a page to browsers on this computer alone.
//!
//! `/` is the page, and `/latest` says which edition that is, and what is wrong with the source if
//! it has since been saved with an error. No file is ever served.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use serde_json::json;

/// A browser opens connections in advance, and may never use them.
const IDLE_TIME: Duration = Duration::from_secs(10);
/// Far more than a browser's request has, even with the cookies of other local servers.
const LONGEST_REQUEST: u64 = 1 << 16;

/// What is being served.
pub struct Latest {
    pub html: String,
    /// The page's own [`edition`](super::Page::edition).
    pub edition: u32,
    pub error: Option<String>,
}

#[derive(Clone)]
pub struct Server {
    port: u16,
    latest: Arc<Mutex<Latest>>,
}

impl Server {
    /// Serves until the process ends. With `port` 0, it takes any that is free.
    pub fn start(port: u16, latest: Latest) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let server = Self { port: listener.local_addr()?.port(), latest: Arc::new(latest.into()) };
        let own = server.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let server = own.clone();
                // A browser that has gone away is no failure of ours.
                thread::spawn(move || server.answer(&stream).ok());
            }
        });
        Ok(server)
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}/", Ipv4Addr::LOCALHOST, self.port)
    }

    pub fn latest(&self) -> MutexGuard<'_, Latest> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn answer(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_read_timeout(Some(IDLE_TIME))?;
        let lines = BufReader::new(stream.take(LONGEST_REQUEST)).lines();
        let head = lines.take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
        let (status, kind, body) = self.response(&head.collect::<io::Result<Vec<_>>>()?);
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\n\
             Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n",
            body.len()
        );
        stream.write_all((head + &body).as_bytes())
    }

    /// The status, the media type and the body for a request's lines.
    fn response(&self, head: &[String]) -> (&'static str, &'static str, String) {
        let refusal = |status| (status, "text/plain", format!("The page is at {}\n", self.url()));
        let mut headers = head.iter().skip(1).filter_map(|line| line.split_once(':'));
        let host = headers.find(|header| header.0.eq_ignore_ascii_case("host"));
        if !host.is_some_and(|host| is_this_computer(host.1.trim())) {
            return refusal("403 Forbidden");
        }
        let latest = self.latest();
        match Vec::from_iter(head[0].split([' ', '?']))[..] {
            ["GET", "/", ..] => ("200 OK", "text/html", latest.html.clone()),
            ["GET", "/latest", ..] => {
                let body = json!({ "edition": latest.edition, "error": latest.error });
                ("200 OK", "application/json", body.to_string())
            }
            _ => refusal("404 Not Found"),
        }
    }
}

/// A site could point a name of its own at this computer, and then read the page and its source.
/// The port is left open, since a tunnel may change it.
fn is_this_computer(host: &str) -> bool {
    let name = host.split_once(':').map_or(host, |(name, _)| name);
    name.eq_ignore_ascii_case("localhost") || name.parse() == Ok(Ipv4Addr::LOCALHOST)
}
