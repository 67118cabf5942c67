package dev.formiga.agent.release;

import dev.formiga.agent.release.transfer.Download;
import dev.formiga.agent.release.transfer.FileManifest;
import dev.formiga.agent.release.transfer.ReleaseTopics;
import dev.formiga.runtime.Controller;
import dev.formiga.runtime.files.AtomicFile;
import dev.formiga.runtime.wire.Frame;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
 *
 * <p>If frames name an earlier file of that release, the fleet has not taken the newest, and
 * perhaps never will. So a host that lacks the earlier file is given that too.
 */
public final class Updater implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Updater.class);

  private final String fleet;
  private final @Nullable String id;
  private final List<TrustedKey> keys;
  private final StateFolder folder;
  private final Host host;
  private final InstalledReleases installed;

  /** The release and the trial that still wait for their files. */
  private @Nullable VerifiedRelease release;

  private @Nullable VerifiedRelease trial;

  /**
   * The earlier file of the newest release that frames name, and whether it has been dealt with.
   */
  private @Nullable VerifiedRelease earlier;

  private boolean earlierIsDone;

  /** The one of those three whose file is being downloaded. */
  private @Nullable VerifiedRelease fetching;

  private @Nullable Download download;
  private @Nullable VerifiedRelease newestHeard;
  private long tried;
  private long refused;
  private String problem = "";
  private volatile UpdateStatus status = UpdateStatus.NONE;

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
    this.installed = new InstalledReleases(folder, host, keys, fleet);
    this.host = host;
    this.newestHeard = installed.newest();
    this.release = installed.lost();
    poll();
  }

  /** The topics, below the fleet's own, whose retained and future messages it needs now. */
  public Set<String> wanted() {
    Set<String> topics = new HashSet<>();
    for (TrustedKey key : keys) {
      topics.add(new ReleaseTopics(key.id()).release());
      topics.add(new ReleaseTopics(key.id()).trial());
    }
    if (fetching != null && download != null) topics.add(topic(fetching, download));
    return topics;
  }

  /** Takes a message. One that is unwanted, forged, stale or damaged changes nothing. */
  public void receive(String topic, byte[] message) {
    for (TrustedKey key : keys) {
      ReleaseTopics releaseTopics = new ReleaseTopics(key.id());
      if (topic.equals(releaseTopics.release())) onRelease(message, key, false);
      if (topic.equals(releaseTopics.trial())) onRelease(message, key, true);
    }
    if (fetching != null && download != null && topic.equals(topic(fetching, download))) {
      supply(fetching, download, message);
    }
    poll();
  }

  /** Does the work that needs no message. A write that fails is tried again at the next call. */
  public void poll() {
    try {
      for (VerifiedRelease next = next(); next != fetching; next = next()) begin(next);
      installed.stageAndRecord();
    } catch (IOException e) {
      reportProblem("the state folder cannot be written: " + e.getMessage());
    }
    List<String> ids = keys.stream().map(TrustedKey::id).toList();
    int fetched = download == null ? -1 : download.percent();
    status =
        new UpdateStatus(
            ids, installed.number(), installed.holds(), fetched, tried, refused, problem, heard());
  }

  /** Returns the status as of the last poll. Any thread may call this. */
  public UpdateStatus status() {
    return status;
  }

  @Override
  public void close() throws IOException {
    folder.close();
  }

  private void onRelease(byte[] message, TrustedKey key, boolean asTrial) {
    if (message.length == 0) { // The topic was cleared.
      if (asTrial && trial != null && trial.key.id().equals(key.id())) trial = null;
      return;
    }
    VerifiedRelease heard;
    try {
      heard = new VerifiedRelease(message, key, fleet);
    } catch (IllegalArgumentException e) {
      reportProblem("a release was ignored: " + e.getMessage());
      return;
    }
    if (heard.release.isTrial() != asTrial) return;
    if (heard.number() <= heard()) {
      if (!asTrial) reportIfOutdated(heard);
    } else if (!asTrial) {
      newestHeard = heard;
      earlier = null;
      release = heard;
    } else if (heard.number() > tried && (id == null || heard.release.includesCanary(id))) {
      trial = heard;
    }
  }

  private long heard() {
    return newestHeard == null ? 0 : newestHeard.number();
  }

  /**
   * Reports a release that is older than the newest one of the same key. An older release of
   * another key is no problem: it stays on the broker when a new key takes over.
   */
  private void reportIfOutdated(VerifiedRelease ignored) {
    if (newestHeard == null
        || ignored.number() == heard()
        || !ignored.key.id().equals(newestHeard.key.id())) return;
    refused = ignored.number();
    reportProblem(
        "release %d was ignored, because release %d came before it. Deploy again"
            .formatted(refused, heard()));
  }

  /**
   * Chooses the file to fetch next. A trial goes before an older release, so that a release whose
   * file cannot be fetched never blocks the next. The file that the fleet runs now goes before the
   * one that it may run next.
   */
  private @Nullable VerifiedRelease next() {
    if (trial != null && trial.number() <= heard()) trial = null;
    if (trial != null) return trial;
    VerifiedRelease lacking = lacking();
    return lacking != null ? lacking : release;
  }

  /** The earlier file that frames name, unless that is older than one that they named before. */
  private @Nullable VerifiedRelease lacking() {
    long prefix = host.lacking();
    if (prefix == 0 || newestHeard == null) return null;
    String followed = installed.followed();
    for (FileManifest manifest : newestHeard.release.manifests()) {
      if (Frame.prefix(manifest.digest()) == prefix) {
        if (earlier == null || !earlier.digest().equals(manifest.digest())) {
          earlier = newestHeard.file(manifest.digest());
          earlierIsDone = false;
        }
        return earlier != null && earlier.isEarlier() && !earlierIsDone ? earlier : null;
      }
      if (manifest.digest().equals(followed)) break;
    }
    return null;
  }

  private void begin(@Nullable VerifiedRelease next) throws IOException {
    fetching = null;
    download = null;
    if (next == null) return;
    clearProblem(next);
    try {
      if (Files.exists(folder.controller(next.digest()))) {
        install(next);
        return;
      }
    } catch (InstalledReleases.DamagedException e) {
      LOG.warn("Fetching release {} again: {}", next.number(), e.getMessage());
    }
    fetching = next;
    download = new Download(next.manifest, folder.download(next.digest()));
    installed.deleteUnusedFiles(
        List.of(next.digest(), (release == null ? next : release).digest()));
  }

  private void supply(VerifiedRelease signed, Download fetch, byte[] piece) {
    try {
      if (!fetch.supply(piece)) {
        reportProblem("piece " + fetch.wanted() + " of release " + signed.number() + " is damaged");
        return;
      }
      clearProblem(signed);
      if (!fetch.isComplete()) return;
      AtomicFile.move(folder.download(signed.digest()), folder.controller(signed.digest()));
      install(signed);
    } catch (InstalledReleases.DamagedException e) {
      refuse(signed, e);
    } catch (IOException e) {
      refused = signed.number();
      reportProblem("the state folder cannot be written: " + e.getMessage());
      if (fetch.isComplete()) fetching = null; // The next poll starts again from the disk.
    }
  }

  private void install(VerifiedRelease signed)
      throws IOException, InstalledReleases.DamagedException {
    Controller controller;
    try {
      controller = installed.load(signed);
    } catch (IllegalArgumentException e) {
      refuse(signed, e);
      return;
    }
    if (signed.isEarlier()) {
      host.holdEarlier(controller);
    } else {
      if (signed.release.isTrial()) tried = signed.number();
      else installed.accept(signed, controller);
      refused = 0;
    }
    drop(signed);
  }

  private void refuse(VerifiedRelease signed, Exception cause) {
    if (signed.isEarlier()) {
      reportProblem("the controller that frames name cannot run here: " + cause.getMessage());
    } else {
      refused = signed.number();
      reportProblem(UpdateStatus.refusal(refused, String.valueOf(cause.getMessage())));
    }
    drop(signed);
  }

  private void drop(VerifiedRelease signed) {
    if (signed.isEarlier()) earlierIsDone = true;
    else if (signed.release.isTrial()) trial = null;
    else release = null;
  }

  /** Progress with an earlier file does not undo the refusal of the newest. */
  private void clearProblem(VerifiedRelease progressing) {
    if (!progressing.isEarlier() || refused != progressing.number()) problem = "";
  }

  private void reportProblem(String description) {
    if (!description.equals(problem)) LOG.warn("{}", description);
    problem = description;
  }

  private static String topic(VerifiedRelease signed, Download fetch) {
    return new ReleaseTopics(signed.key.id()).piece(signed.manifest.name(), fetch.wanted());
  }
}
