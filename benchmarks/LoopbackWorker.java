import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelHandler;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.InetSocketAddress;
import java.util.Set;
import org.apache.sysds.api.DMLScript;
import org.apache.sysds.common.Types.ExecMode;
import org.apache.sysds.runtime.controlprogram.federated.FederatedWorker;
import sun.misc.Unsafe;

/**
 * SystemDS's worker on a free loopback port. Its own -w listens on every interface, with no token, and has no setting
 * for that. So this skips the constructor, which would bind, and serves the worker's own handlers.
 */
public class LoopbackWorker {
    private static final Set<String> STATE = Set.of("FederatedLookupTable", "FederatedReadCache", "Timing");

    public static void main(String[] arguments) throws Exception {
        DMLScript.setGlobalExecMode(ExecMode.SINGLE_NODE);
        DMLScript.loadConfiguration(arguments.length > 0 ? arguments[0] : null);

        Field unsafe = Unsafe.class.getDeclaredField("theUnsafe");
        unsafe.setAccessible(true);
        Object worker = ((Unsafe) unsafe.get(null)).allocateInstance(FederatedWorker.class);
        for (Field field : FederatedWorker.class.getDeclaredFields()) {
            if (STATE.contains(field.getType().getSimpleName())) {
                field.setAccessible(true);
                field.set(worker, field.getType().getConstructor().newInstance());
            }
        }
        Method handlers = FederatedWorker.class.getDeclaredMethod("createChannel", boolean.class);
        handlers.setAccessible(true);

        var server = new ServerBootstrap()
            .group(new NioEventLoopGroup(1), new NioEventLoopGroup())
            .channel(NioServerSocketChannel.class)
            .childHandler((ChannelHandler) handlers.invoke(worker, false))
            .bind("127.0.0.1", 0).sync().channel();
        System.err.println("listening on 127.0.0.1:" + ((InetSocketAddress) server.localAddress()).getPort());
        server.closeFuture().sync();
    }
}
