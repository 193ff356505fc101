import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.testng.Assert;
import org.testng.annotations.Test;

/** A client of the kind that selenium-mcp-server-ai has. */
public class SearchTest {
  @Test
  public void searches() throws Exception {
    String body = """
        {"steps": "Navigate to %s. Search for India. Take a screenshot",
         "xpaths": "\\nsearch box //input[@Type='search']\\nsearch button xpath=//button[contains(@class, 'search')]"}
        """.formatted(System.getProperty("wiki"));
    var request = HttpRequest.newBuilder(URI.create(System.getProperty("tiller") + "/execute"))
        .header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofString(body)).build();
    String reply = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
    Assert.assertTrue(reply.startsWith("{\"passed\":true"), reply);
  }
}
