package dev.formiga.fleet.status;

import dev.formiga.agent.link.Link;
import dev.formiga.agent.link.Subscription;
import dev.formiga.agent.status.Reporter;
import dev.formiga.agent.status.RollCall;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;

/**
 * Calls the roll over a link. It gives the fleet a millisecond for each connection, and at least a
 * second, so about 1,000 answers a second arrive whatever its size. Between calls it hears nothing.
 */
public final class StatusReader implements Roll {
  private static final RollCall SAMPLE = new RollCall(200, 32);
  private static final int TIME_TO_TRAVEL = 400;
  private static final int SECONDS_TO_REPLY = 5;
  private static final String NO_ANSWER = "the broker does not answer";

  private final Link link;
  private int connections = -1; // as last counted

  /** A reader that borrows a link. */
  public StatusReader(Link link) {
    this.link = link;
  }

  /**
   * Takes about a second and a half for up to 1,000 connections, and half a second more at first.
   */
  @Override
  public synchronized Tally call() throws IOException {
    Census census = new Census();
    int idStart = Reporter.topic("").length();
    Link.Handler count =
        (topic, message, retained) -> {
          long now = System.nanoTime() / 1_000_000;
          if (!retained) census.hear(topic.substring(idStart), message, now);
        };
    try (Subscription reports = link.subscribe(Reporter.topic("+"), 0, count)) {
      Waits.reply(reports.ready(), SECONDS_TO_REPLY, NO_ANSWER);
      if (connections < 0) {
        ask(SAMPLE);
        connections = Math.min(Census.MAX_CONNECTIONS, SAMPLE.oneIn() * census.size());
      }
      ask(new RollCall(Math.max(Reporter.LEAST_GAP, connections), 1));
    }
    connections = census.size();
    return census.tally();
  }

  /**
   * It listens for its own call, so that one which went nowhere is not taken for an empty fleet.
   */
  private void ask(RollCall call) throws IOException {
    CompletableFuture<Void> heard = new CompletableFuture<>();
    try (Subscription calls =
        link.subscribe(RollCall.TOPIC, 0, (t, m, r) -> heard.complete(null))) {
      Waits.reply(calls.ready(), SECONDS_TO_REPLY, NO_ANSWER);
      link.send(RollCall.TOPIC, call.encode());
      Waits.reply(
          heard,
          SECONDS_TO_REPLY,
          "the broker did not pass on the roll call.\n  Check that its ACL lets this user call it.");
    }
    Waits.pause(call.window() + TIME_TO_TRAVEL);
    if (!link.isConnected()) throw new IOException("the broker was lost during the roll call");
  }
}
