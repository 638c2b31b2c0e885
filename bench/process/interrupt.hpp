// Ctrl-C, SIGTERM and SIGHUP, put off until the report has been written.
#pragma once

namespace solverbench {

/// Thrown from a wait for a worker.
struct Interrupted {};

void defer_interrupts();

/// If SOLVERBENCH_PARENT has a process number, as from Python, this one ends when that one does.
void end_with_parent();

/// Readable once one has arrived.
int interrupt_descriptor();

/// Dies by the signal that arrived, if one did, so that a shell's loop stops too.
void deliver_deferred_interrupt();

}  // namespace solverbench
