//! One running copy of the program.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use crate::protocol::{Reply, Request};
use crate::settings::Settings;

/// The longest reply.
const REPLY_BYTES: u64 = 64 << 20;
/// How long a program has to end by itself once its input is closed.
const GRACE: Duration = Duration::from_secs(2);

/// Threads do the reading and writing, since either can block for ever on a program that hangs.
pub(crate) struct Process {
    child: Child,
    requests: Option<Sender<Vec<u8>>>,
    replies: Receiver<Vec<u8>>,
    timeout: Duration,
    asked: u64,
}

impl Process {
    pub fn start(settings: &Settings) -> io::Result<Self> {
        let ((its_input, mut input), (output, its_output)) = (io::pipe()?, io::pipe()?);
        let (requests, to_write) = mpsc::channel::<Vec<u8>>();
        let (read, replies) = mpsc::sync_channel(0);
        thread::Builder::new()
            .spawn(move || to_write.iter().try_for_each(|line| input.write_all(&line)))?;
        thread::Builder::new().spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while let Ok(1..) = output.by_ref().take(REPLY_BYTES + 1).read_until(b'\n', &mut line)
                && read.send(std::mem::take(&mut line)).is_ok()
            {}
        })?;
        let mut command = Command::new(&settings.program);
        let child = command
            .args(&settings.arguments)
            .stdin(its_input)
            .stdout(its_output)
            .stderr(Stdio::inherit())
            .spawn()?;
        Ok(Self { child, requests: Some(requests), replies, timeout: settings.timeout, asked: 0 })
    }

    /// The error says what the program did, and the program is then stopped.
    pub fn ask(&mut self, request: &Request<'_>) -> Result<Reply, String> {
        self.asked += 1;
        if let Some(requests) = &self.requests {
            // A program that no longer reads shows as one that does not answer.
            let _ = requests.send(request.line(self.asked)?);
        }
        let reply = match self.replies.recv_timeout(self.timeout) {
            Ok(line) if line.len() as u64 > REPLY_BYTES => {
                Err(format!("wrote a line longer than the limit of {} MiB", REPLY_BYTES >> 20))
            }
            Ok(line) => Reply::parse(&line, self.asked),
            Err(RecvTimeoutError::Timeout) => Err(format!(
                "gave no reply in {} s; it must flush its output after each line, and --param timeout=SECONDS allows longer",
                self.timeout.as_secs_f64()
            )),
            Err(RecvTimeoutError::Disconnected) => Err(self
                .close()
                .map_or("closed its output".to_owned(), |status| format!("ended ({status})"))),
        };
        reply.inspect_err(|_| self.kill())
    }

    /// Closes the program's input and gives it time to end.
    fn close(&mut self) -> Option<ExitStatus> {
        self.requests = None;
        let start = Instant::now();
        loop {
            match self.child.try_wait() {
                Ok(None) if start.elapsed() < GRACE => thread::sleep(Duration::from_millis(2)),
                status => return status.ok().flatten(),
            }
        }
    }

    fn kill(&mut self) {
        // Either fails only if the program is gone already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.close();
        self.kill();
    }
}
