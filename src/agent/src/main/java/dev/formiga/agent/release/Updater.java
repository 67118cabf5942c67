package dev.formiga.agent.release;

import dev.formiga.runtime.Controller;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Brings a host up to the newest release of the keys that it trusts. It owns no thread and no
 * transport: hand it the messages of the topics that it {@link #wanted wants}, and {@link #poll} it
 * now and then, from one thread at a time.
 */
public final class Updater implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Updater.class);

  private final String fleet;
  private final @Nullable String id;
  private final List<TrustedKey> keys;
  private final StateFolder folder;
  private final Holdings holdings;

  private @Nullable Signed release; // these two wait for their files
  private @Nullable Signed trial;
  private @Nullable Signed job; // the one that is being fetched
  private @Nullable Download download;
  private long newestHeard;
  private long tried;
  private long refused;
  private String problem = "";
  private volatile Standing standing = Standing.NONE;

  /**
   * Locks the state folder, and gives the host the controller that it last ran.
   *
   * @param id decides which trials it takes part in; null for all of them
   */
  public Updater(String fleet, @Nullable String id, List<TrustedKey> keys, Path state, Host host)
      throws IOException {
    this.fleet = fleet;
    this.id = id;
    this.keys = List.copyOf(keys);
    this.folder = StateFolder.open(state, fleet);
    this.holdings = new Holdings(folder, host, keys, fleet);
    this.newestHeard = holdings.number();
    this.release = holdings.lost();
    poll();
  }

  /** The topics, below the fleet's own, whose retained and future messages it needs now. */
  public Set<String> wanted() {
    Set<String> topics = new HashSet<>();
    for (TrustedKey key : keys) {
      topics.add(new Places(key.id()).release());
      topics.add(new Places(key.id()).trial());
    }
    if (job != null && download != null) topics.add(topic(job, download));
    return topics;
  }

  /** Takes a message. One that is unwanted, forged, stale or damaged changes nothing. */
  public void receive(String topic, byte[] message) {
    for (TrustedKey key : keys) {
      Places places = new Places(key.id());
      if (topic.equals(places.release())) hear(message, key, false);
      if (topic.equals(places.trial())) hear(message, key, true);
    }
    if (job != null && download != null && topic.equals(topic(job, download))) {
      supply(job, download, message);
    }
    poll();
  }

  /** Does what needs no message. What the disk refuses is tried again at the next call. */
  public void poll() {
    try {
      for (Signed next = next(); next != job; next = next()) begin(next);
      holdings.settle();
    } catch (IOException e) {
      complain("the state folder cannot be written: " + e.getMessage());
    }
    List<String> ids = keys.stream().map(TrustedKey::id).toList();
    int fetched = download == null ? -1 : download.percent();
    standing =
        new Standing(ids, holdings.number(), holdings.holds(), fetched, tried, refused, problem);
  }

  /** How far it has come. Any thread may ask. */
  public Standing standing() {
    return standing;
  }

  @Override
  public void close() throws IOException {
    folder.close();
  }

  private void hear(byte[] message, TrustedKey key, boolean asTrial) {
    if (message.length == 0) { // the topic was cleared
      if (asTrial && trial != null && trial.key.id().equals(key.id())) trial = null;
      return;
    }
    Signed heard;
    try {
      heard = new Signed(message, key, fleet);
    } catch (IllegalArgumentException e) {
      complain("a release was ignored: " + e.getMessage());
      return;
    }
    if (heard.release.isTrial() != asTrial || heard.number() <= newestHeard) return;
    if (!asTrial) {
      newestHeard = heard.number();
      release = heard;
    } else if (heard.number() > tried && (id == null || heard.release.asks(id))) {
      trial = heard;
    }
  }

  /** The later of the two goes first, so that one which cannot be had never blocks another. */
  private @Nullable Signed next() {
    if (trial != null && trial.number() <= newestHeard) trial = null;
    return trial != null ? trial : release;
  }

  private void begin(@Nullable Signed next) throws IOException {
    job = null;
    download = null;
    if (next == null) return;
    problem = "";
    Controller kept = holdings.kept(next);
    if (kept != null) {
      finish(next, kept);
      return;
    }
    job = next;
    download = new Download(next.release.parcel(), folder.download(next.digest()));
    holdings.sweep(
        new HashSet<>(List.of(next.digest(), (release == null ? next : release).digest())));
  }

  private void supply(Signed signed, Download fetch, byte[] piece) {
    try {
      if (!fetch.supply(piece)) {
        complain("piece " + fetch.wanted() + " of release " + signed.number() + " is damaged");
        return;
      }
      problem = "";
      if (fetch.isComplete()) install(signed);
    } catch (IOException e) {
      refused = signed.number();
      complain("the state folder cannot be written: " + e.getMessage());
      if (fetch.isComplete()) job = null; // so that it begins again from what is on the disk
    }
  }

  private void install(Signed signed) throws IOException {
    Path file = folder.controller(signed.digest());
    Files.move(folder.download(signed.digest()), file, StandardCopyOption.ATOMIC_MOVE);
    Controller controller;
    try {
      controller = holdings.load(signed, file);
    } catch (IllegalArgumentException e) {
      refused = signed.number();
      complain("release " + refused + " cannot run here: " + e.getMessage());
      drop(signed);
      return;
    }
    finish(signed, controller);
  }

  private void finish(Signed signed, Controller controller) throws IOException {
    if (signed.release.isTrial()) tried = signed.number();
    else holdings.accept(signed, controller);
    refused = 0;
    drop(signed);
  }

  private void drop(Signed signed) {
    if (signed.release.isTrial()) trial = null;
    else release = null;
  }

  private void complain(String about) {
    if (!about.equals(problem)) LOG.warn("{}", about);
    problem = about;
  }

  private static String topic(Signed signed, Download fetch) {
    return new Places(signed.key.id()).piece(signed.digest(), fetch.wanted());
  }
}
