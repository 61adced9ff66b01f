//! Long-running git processes that serve one request at a time.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use super::GitRepository;
use crate::source::provider::check_file_size;

#[derive(Debug)]
struct BatchProcess {
    child: Child,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
}

impl BatchProcess {
    fn spawn(repository: &GitRepository, arguments: &[&str]) -> io::Result<Self> {
        let mut command = repository.create_command();
        // With `GIT_FLUSH=0` a response would stay in git's buffer, and both processes would block.
        command.args(arguments).env("GIT_FLUSH", "1");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (stdin, stdout) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self { child, stdin, stdout: BufReader::new(stdout) })
    }

    fn send_request(&mut self, request: &[u8], terminator: u8) -> io::Result<()> {
        self.stdin.write_all(&[request, &[terminator]].concat())
    }

    fn read_field(&mut self, terminator: u8) -> io::Result<String> {
        let mut field = Vec::new();
        self.stdout.read_until(terminator, &mut field)?;
        field.pop_if(|byte| *byte == terminator).ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(String::from_utf8_lossy(&field).into_owned())
    }
}

impl Drop for BatchProcess {
    fn drop(&mut self) {
        // The process only reads the repository, so killing it loses nothing.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// The attributes by which a checkout differs from a blob in more than its line endings and encoding.
pub(super) struct CheckoutAttributes {
    /// The value of `filter`, which names a driver or is `unspecified`.
    pub(super) filter: String,
    /// Whether `$Id$` is expanded.
    pub(super) has_ident: bool,
}

/// Reads the blobs and attributes of one repository.
#[derive(Debug)]
pub(super) struct ObjectReader {
    blobs: BatchProcess,
    attributes: BatchProcess,
}

impl ObjectReader {
    pub(super) fn spawn(repository: &GitRepository) -> io::Result<Self> {
        Ok(Self {
            blobs: BatchProcess::spawn(repository, &["cat-file", "--batch"])?,
            attributes: BatchProcess::spawn(repository, &["check-attr", "-z", "--stdin", "filter", "ident"])?,
        })
    }

    /// The blob's content, or `None` if the repository does not have it.
    pub(super) fn read_blob(&mut self, object_id: &str) -> io::Result<Option<Vec<u8>>> {
        self.blobs.send_request(object_id.as_bytes(), b'\n')?;
        // The header is `<id> blob <size>` or `<id> missing`.
        let header = self.blobs.read_field(b'\n')?;
        let Some(byte_count) = header.rsplit(' ').next().and_then(|size| size.parse::<u64>().ok()) else {
            return Ok(None);
        };
        let mut response = (&mut self.blobs.stdout).take(byte_count + 1);
        if let Err(error) = check_file_size(byte_count) {
            io::copy(&mut response, &mut io::sink())?;
            return Err(error);
        }
        let mut content = vec![0; byte_count as usize + 1];
        response.read_exact(&mut content)?;
        content.pop();
        Ok(Some(content))
    }

    /// `relative_path` is relative to the root of the work tree.
    pub(super) fn read_attributes(&mut self, relative_path: &Path) -> io::Result<CheckoutAttributes> {
        self.attributes.send_request(relative_path.as_os_str().as_encoded_bytes(), 0)?;
        // The response for each attribute has three fields: the path, the attribute's name and its value.
        let mut read_value = || (0..3).try_fold(String::new(), |_, _| self.attributes.read_field(0));
        Ok(CheckoutAttributes { filter: read_value()?, has_ident: read_value()? == "set" })
    }
}
