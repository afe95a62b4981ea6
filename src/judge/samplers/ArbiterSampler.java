/**
 * Prints the calls under way every few milliseconds, in a program that was too slow. As the system
 * class loader it starts before any kind of main method.
 */
public final class ArbiterSampler extends ClassLoader implements Runnable {
    private static final int DEPTH = 12;

    public ArbiterSampler(ClassLoader parent) {
        super(parent);
        Thread sampler = new Thread(this);
        sampler.setDaemon(true);
        sampler.start();
    }

    @Override
    public void run() {
        while (true) {
            java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
            for (java.util.Map.Entry<Thread, StackTraceElement[]> thread : Thread.getAllStackTraces().entrySet()) {
                if (thread.getKey().isDaemon() || thread.getKey().getState() != Thread.State.RUNNABLE) {
                    continue;
                }
                StringBuilder line = new StringBuilder("\narbiter-sample");
                StackTraceElement[] calls = thread.getValue();
                for (int at = 0; at < Math.min(calls.length, DEPTH); at++) {
                    line.append('\t').append(calls[at].getFileName()).append(':').append(calls[at].getLineNumber());
                }
                System.err.println(line);
            }
        }
    }
}
