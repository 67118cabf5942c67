package dev.formiga.agent;

import dev.formiga.runtime.Agent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;

/** Gives each agent its turn, one at a time: on a thread of its own, or on the link's if quick. */
final class Rounds {
  /** A controller may be staged at any time, and nothing wakes the thread for it. */
  private static final long LONGEST_SLEEP = 250_000_000;

  /** A round this short may hold up the link. */
  private static final long QUICK = 250_000;

  final List<Agent> agents = new ArrayList<>();
  final Pump pump = new Pump("formiga-agents", this::poll, this::stopAll);
  Runnable afterRound = () -> {};

  /** As of the last round: how many follow the law, and how many actions they have drawn. */
  volatile int acting;

  volatile long actions;

  private final ReentrantLock turn = new ReentrantLock(); // held while any agent is called
  private boolean quick;
  private long wakeTime;

  /** Has the round on the caller's thread if it may. Returns whether the pump can sleep on. */
  boolean actHere() {
    if (!turn.tryLock()) return false;
    try {
      return quick && round() + System.nanoTime() - wakeTime >= 0;
    } finally {
      turn.unlock();
    }
  }

  private long poll() {
    turn.lock();
    try {
      long wait = round();
      wakeTime = System.nanoTime() + wait;
      return wait;
    } finally {
      turn.unlock();
    }
  }

  /** Polls every agent, and returns the nanoseconds until one will have work without a frame. */
  private long round() {
    long began = System.nanoTime();
    int work = 0;
    for (int i = 0; i < agents.size(); i++) {
      try {
        work += agents.get(i).poll();
      } catch (RuntimeException e) {
        work++;
        pump.complain(e);
      }
    }
    if (work > 0) {
      finishRound();
      quick = System.nanoTime() - began < QUICK;
    }
    long wait = LONGEST_SLEEP;
    for (int i = 0; i < agents.size(); i++) wait = Math.min(wait, agents.get(i).deadline());
    return wait;
  }

  private void stopAll() {
    turn.lock();
    try {
      agents.forEach(this::stop);
      finishRound();
    } finally {
      turn.unlock();
    }
  }

  private void stop(Agent agent) {
    try {
      agent.stop();
    } catch (RuntimeException e) {
      pump.complain(e);
    }
  }

  private void finishRound() {
    int following = 0;
    long drawn = 0;
    for (int i = 0; i < agents.size(); i++) {
      following += agents.get(i).isSafe() ? 0 : 1;
      drawn += agents.get(i).actions();
    }
    acting = following;
    actions = drawn;
    afterRound.run();
  }
}
