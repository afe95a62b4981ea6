// Two programs joined by plain pipes, with nothing between them: pipes INTERACTOR INPUT SOLUTION.
#include <sys/wait.h>
#include <unistd.h>

static void start(char *program, char *argument, int input, int output) {
    if (fork() != 0) return;
    dup2(input, 0);
    dup2(output, 1);
    execl(program, program, argument, (char *)NULL);
    _exit(127);
}

int main(int argc, char **argv) {
    int questions[2], replies[2], first, second;
    if (argc != 4 || pipe(questions) || pipe(replies)) return 2;
    start(argv[1], argv[2], replies[0], questions[1]);
    start(argv[3], NULL, questions[0], replies[1]);
    return wait(&first) < 0 || wait(&second) < 0 || first || second;
}
