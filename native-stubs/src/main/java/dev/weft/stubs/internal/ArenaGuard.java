package dev.weft.stubs.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Holds some shared arenas open, so that closing one throws. The JDK does that only for the arguments of a downcall
 * under way, so a thread passes a segment of each to a function that waits. One thread at a time may use a guard.
 */
final class ArenaGuard {
    /** So many arenas share a thread. The JDK links no call of more than about 120 pointers. */
    private static final int CAPACITY = 64;

    /** The function takes no arguments, and C lets its caller pass spare ones. */
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(FunctionDescriptor.ofVoid(
                    Collections.nCopies(CAPACITY, ADDRESS).toArray(new MemoryLayout[0])))
            .asSpreader(MemorySegment[].class, CAPACITY);

    private List<MemorySegment> held = List.of();
    private @Nullable WaitingCall call;

    boolean isFull() {
        return held.size() == CAPACITY;
    }

    /** Throws the JDK's exception if the segment's arena is closed. */
    void hold(MemorySegment segment) {
        List<MemorySegment> more = new ArrayList<>(held);
        more.add(segment);
        changeTo(more);
    }

    void release(MemorySegment.Scope scope) {
        changeTo(held.stream().filter(segment -> !segment.scope().equals(scope)).toList());
    }

    /** The new call begins before the old one ends, so no arena that stays is free in between. */
    private void changeTo(List<MemorySegment> segments) {
        WaitingCall old = call;
        call = segments.isEmpty() ? null : WaitingCall.begin(segments);
        held = segments;
        if (old != null) {
            old.end();
        }
    }

    private static final class WaitingCall {
        private final Semaphore begun = new Semaphore(0);
        private final Semaphore mayEnd = new Semaphore(0);
        private final Semaphore ended = new Semaphore(0);
        private volatile @Nullable Throwable failure;

        static WaitingCall begin(List<MemorySegment> segments) {
            MemorySegment[] arguments = new MemorySegment[CAPACITY];
            Arrays.setAll(arguments, k -> k < segments.size() ? segments.get(k) : MemorySegment.NULL);
            WaitingCall call = new WaitingCall();
            Foreign.thread("weft-dlpack-guard", () -> call.run(arguments)).start();
            call.begun.acquireUninterruptibly();
            Throwable failure = call.failure;
            if (failure != null) {
                throw Downcalls.unchecked(failure);
            }
            return call;
        }

        private void run(MemorySegment[] arguments) {
            Runnable waiting = () -> {
                begun.release();
                mayEnd.acquireUninterruptibly();
            };
            try (Arena arena = Arena.ofConfined()) {
                MethodHandle target = MethodHandles.publicLookup()
                        .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
                        .bindTo(waiting);
                CALL.invokeExact(
                        Linker.nativeLinker().upcallStub(target, FunctionDescriptor.ofVoid(), arena), arguments);
            } catch (Throwable e) {
                failure = e;
            } finally {
                begun.release();
                ended.release();
            }
        }

        void end() {
            mayEnd.release();
            ended.acquireUninterruptibly();
        }
    }
}
