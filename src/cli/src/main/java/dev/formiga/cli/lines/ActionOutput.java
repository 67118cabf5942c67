package dev.formiga.cli.lines;

import dev.formiga.runtime.Receiver;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Writes action lines on a thread of its own, so that their consumer cannot hold up the agents. A
 * line that is in a pipe cannot be taken back, so a step's actions are written only once the
 * consumer has read all before them. Until then they wait in an {@link ActionBacklog}.
 */
public final class ActionOutput implements Closeable {
  private static final long SECOND = 1_000_000_000;
  private static final long MIN_PAUSE = 50_000;
  private static final long MAX_PAUSE = 20_000_000;
  private static final long MAX_BURST = 50_000_000;
  private static final long IDLE_PAUSE = 100_000_000;
  private static final long CLOSE_MILLIS = 2000;
  private static final int FILE_TYPE_BITS = 0xF000;
  private static final int PIPE_TYPE = 0x1000;

  /** Tells how many written bytes the consumer has yet to read, or 0 if that cannot be known. */
  @FunctionalInterface
  interface Unread {
    int bytes() throws IOException;
  }

  private final OutputStream out;
  private final Unread unread;
  private final Receiver receiver;
  private final ActionBacklog backlog;
  private final Thread thread = new Thread(this::run, "formiga-actions");
  private final AtomicLong writes = new AtomicLong();
  private String lastLines = "";
  private long lastWrite;
  private volatile boolean waiting; // The consumer has not read all that it was given.
  private volatile long waitingSince;
  private volatile boolean writing;
  private volatile boolean closing;
  private volatile boolean broken;

  /** Starts the thread. The receiver gives the agents' timeout. */
  ActionOutput(OutputStream out, Unread unread, Receiver receiver) {
    this.out = out;
    this.unread = unread;
    this.receiver = receiver;
    backlog = new ActionBacklog(System::nanoTime, () -> Math.min(receiver.timeout(), SECOND));
    thread.setDaemon(true);
    thread.start();
  }

  /** Writes to standard output. Linux tells either end of a pipe how many bytes are in it. */
  public static ActionOutput standard(Receiver receiver) throws IOException {
    Path output = Path.of("/proc/self/fd/1");
    boolean isPipe =
        Files.exists(output)
            && ((int) Files.getAttribute(output, "unix:mode") & FILE_TYPE_BITS) == PIPE_TYPE;
    Unread unread = isPipe ? new FileInputStream(FileDescriptor.out)::available : () -> 0;
    return new ActionOutput(new FileOutputStream(FileDescriptor.out), unread, receiver);
  }

  /** Takes whole lines, and returns at once. */
  public void write(String lines) {
    backlog.add(lines);
    LockSupport.unpark(thread);
  }

  /** Whether a line has gone unread for the agents' timeout, and for at least a second. */
  public boolean isStalled() {
    long timeout = Math.max(receiver.timeout(), SECOND);
    try {
      return waiting
          && System.nanoTime() - waitingSince > timeout
          && (writing || unread.bytes() > 0);
    } catch (IOException e) {
      return true;
    }
  }

  /** Whether the consumer has closed its end. */
  public boolean isBroken() {
    return broken;
  }

  /**
   * Writes what is left, and waits for as long as that makes progress.
   *
   * @throws IOException unless every agent's last line has been written
   */
  @Override
  public void close() throws IOException {
    closing = true;
    LockSupport.unpark(thread);
    try {
      for (long before = -1;
          thread.isAlive() && writes.get() != before;
          thread.join(CLOSE_MILLIS)) {
        before = writes.get();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (broken) throw new IOException("nothing reads the actions any more");
    if (thread.isAlive()) {
      throw new IOException(
          "the safe action could not be written, because the actions are not being read.\n"
              + "  Make the hardware safe by other means.");
    }
  }

  private void run() {
    boolean finished = false;
    try {
      writeUntilClosed();
      finished = true;
    } catch (IOException expected) {
      // The consumer has gone, which isBroken and close report.
    } finally {
      broken = !finished;
    }
  }

  private void writeUntilClosed() throws IOException {
    long pause = MIN_PAUSE;
    while (true) {
      boolean last = closing;
      if (unread.bytes() == 0) waiting = false;
      String lines = last || mayWriteActions() ? backlog.take() : backlog.takeSafe();
      if (!lines.isEmpty()) {
        send(lines);
        pause = MIN_PAUSE;
      } else if (last) {
        return;
      } else if (waiting) {
        probe();
        LockSupport.parkNanos(backlog.isEmpty() ? IDLE_PAUSE : pause);
        if (!backlog.isEmpty()) pause = Math.min(2 * pause, MAX_PAUSE);
      } else {
        LockSupport.park();
      }
    }
  }

  /**
   * Returns whether actions may be written now. The batches of one step follow each other without
   * waiting for the consumer, or a large fleet could not keep up.
   */
  private boolean mayWriteActions() {
    long sameStep = Math.min(receiver.period() / 4, MAX_BURST);
    return !waiting || System.nanoTime() - waitingSince < sameStep;
  }

  /**
   * Finds out whether a stalled consumer has died, which only a write can reveal. It repeats the
   * last line if that is a safe one, each time that the stall has doubled in length, and at least
   * once a minute.
   */
  private void probe() throws IOException {
    long quiet = System.nanoTime() - lastWrite;
    long interval = Math.min(Math.max(SECOND, lastWrite - waitingSince), 60 * SECOND);
    if (quiet < interval || !isStalled()) return;
    String line = lastLines.substring(lastLines.lastIndexOf('\n', lastLines.length() - 2) + 1);
    if (ActionLines.hasSafeLine(line)) send(line);
  }

  private void send(String lines) throws IOException {
    lastLines = lines;
    lastWrite = System.nanoTime();
    if (!waiting) waitingSince = lastWrite;
    waiting = true;
    writing = true;
    byte[] bytes = lines.getBytes(StandardCharsets.UTF_8);
    for (int start = 0; start < bytes.length; start += 2 * ActionLines.BATCH) {
      out.write(bytes, start, Math.min(2 * ActionLines.BATCH, bytes.length - start));
      writes.incrementAndGet();
    }
    writing = false;
  }
}
