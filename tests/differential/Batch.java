import java.io.*;
import java.util.Scanner;
import org.apache.sysds.api.DMLScript;
import org.apache.sysds.hops.OptimizerUtils;

/** Runs script after script in one JVM. It reads whether to optimise, then a script, and prints the output. */
public class Batch {
    public static void main(String[] arguments) {
        PrintStream answers = System.out;
        Scanner requests = new Scanner(System.in).useDelimiter("\0");
        while (requests.hasNext()) {
            boolean optimise = requests.next().equals("True");
            String script = requests.next();
            OptimizerUtils.ALLOW_CONSTANT_FOLDING = optimise;
            OptimizerUtils.ALLOW_COMMON_SUBEXPRESSION_ELIMINATION = optimise;
            OptimizerUtils.ALLOW_ALGEBRAIC_SIMPLIFICATION = optimise;
            OptimizerUtils.ALLOW_OPERATOR_FUSION = optimise;
            OptimizerUtils.ALLOW_AUTO_VECTORIZATION = optimise;
            OptimizerUtils.ALLOW_BRANCH_REMOVAL = optimise;
            OptimizerUtils.ALLOW_FOR_LOOP_REMOVAL = optimise;
            OptimizerUtils.ALLOW_SUM_PRODUCT_REWRITES = optimise;
            OptimizerUtils.ALLOW_LOOP_UPDATE_IN_PLACE = optimise;
            OptimizerUtils.ALLOW_INTER_PROCEDURAL_ANALYSIS = optimise;
            try {
                DMLScript.executeScript(new String[] {"-exec", "singlenode", "-s", script});
            } catch (Throwable failure) {
                while (failure.getCause() != null)
                    failure = failure.getCause();
                answers.println("FAILED " + failure);
            }
            answers.println("\0");
            answers.flush();
        }
        System.exit(0);
    }
}
